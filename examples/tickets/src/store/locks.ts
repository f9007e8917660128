const lastInLine = new Map<string, Promise<void>>();

/** Waits for everyone who asked for `key` earlier, and returns the function that lets the next one in. */
export async function takeLock(key: string): Promise<() => void> {
  const ahead = lastInLine.get(key);
  let unlock = () => {};
  const turn = new Promise<void>((resolve) => {
    unlock = resolve;
  });
  lastInLine.set(key, turn);
  await ahead;
  return () => {
    if (lastInLine.get(key) === turn) lastInLine.delete(key);
    unlock();
  };
}
