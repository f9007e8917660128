/** The volume or the bucket failed. It says nothing of whether a file exists, and the call may be tried again. */
export class StoreUnavailable extends Error {}

/** The volume has no space, or the bucket is over its quota. */
export class StoreFull extends StoreUnavailable {}

/** A write to an attempt that was removed. Its code is the file system's, so that `ifMissing` takes both. */
export class FolderGone extends Error {
  readonly code = "ENOENT";

  constructor(folder: string) {
    super(`The folder ${folder} was removed.`);
  }
}

/** A key, or a link on the way to it, would lead elsewhere than its names say. */
export class OutsideFolder extends Error {}
