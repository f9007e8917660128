/** As `Promise.all`, but no call outlasts its pass, and of several failures it throws the first in the list. */
export async function together<Calls extends readonly unknown[] | []>(calls: Calls) {
  await Promise.allSettled(calls);
  for (const call of calls) await call;
  return Promise.all(calls);
}
