/** A tag taken from an image's ID, so that a node never runs an older image of the same name. */
export function tagOf(imageId: string): string {
  return `id-${imageId.replace("sha256:", "").slice(0, 12)}`;
}
