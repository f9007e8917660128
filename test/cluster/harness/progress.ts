/** Names a slow step and its duration on standard error, which leaves standard output to the user's command. */
export async function step<T>(name: string, work: () => Promise<T>): Promise<T> {
  console.error(`${name} ...`);
  const start = Date.now();
  const result = await work();
  console.error(`${name}: done in ${Math.round((Date.now() - start) / 1000)} s`);
  return result;
}
