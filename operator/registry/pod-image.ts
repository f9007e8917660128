import { parseImage } from "../../lib/image-reference.ts";
import { inMirror, mirroredName, pathOf } from "../air-gap/image-mirror.ts";
import type { AttemptId } from "../run/attempt-id.ts";
import type { Signing } from "../server/links.ts";
import type { PinnedImages } from "../store/attempt-files.ts";

/** What a pod calls the image: by the pull relay where the operator has its login, or else by the mirror. */
export function imageForPod(
  { settings, signer }: Signing,
  id: AttemptId,
  pinned: PinnedImages,
  reference: string,
): string {
  const { pullHost, images } = settings.registries;
  const image = parseImage(reference);
  const source = image && (inMirror(settings, image) ?? image);
  if (!pullHost || !image || !Object.hasOwn(pinned, reference) || !images.some(({ host }) => host === source?.host))
    return mirroredName(settings, reference);
  return `${pullHost}/${id.uid}/${id.attempt}/${signer.signature("pull", id)}/${pathOf(image)}@${image.version}`;
}
