import { savedBy, variablesIn } from "../../crds/variables.ts";
import { doneSteps, type Episode } from "./episode.ts";

/** A replay is done ten times over, so one that takes longer than this is not worth trying. */
const maxReplayMs = 30_000;

/** The episodes of a tour, and which of them a replay of one needs. */
export class History {
  /** Only the last can still change. */
  readonly episodes: Episode[] = [];
  /** These three cover all but the last, so that no look-up goes through the whole tour. */
  readonly #places = new Map<Episode, number>();
  readonly #logins: Episode[] = [];
  readonly #placesSaving = new Map<string, number[]>();

  get logins(): Episode[] {
    this.#indexEnded();
    return [...this.#logins, ...this.episodes.slice(-1).filter(({ isLogin }) => isLogin)];
  }

  /** The earlier episodes that saved the variables in `steps`, and those that they need in turn, in order. */
  suppliersOf(steps: unknown, before: Episode): Episode[] {
    const names = new Set(variablesIn(steps));
    const suppliers: Episode[] = [];
    for (let episode = this.#lastSaving(names, before); episode; episode = this.#lastSaving(names, episode)) {
      const saved = doneSteps(episode).flatMap(savedBy);
      suppliers.unshift(episode);
      for (const name of saved) names.delete(name);
      for (const name of variablesIn(episode.steps)) if (!saved.includes(name)) names.add(name);
    }
    return suppliers;
  }

  /** What must come before these episodes, and then they themselves, in the order of the tour. */
  withNeeds(chosen: Episode[], { withLogin = true } = {}): Episode[] {
    const last = Math.max(...chosen.map((episode) => this.#placeOf(episode)));
    const logins = withLogin ? this.logins.filter((login) => this.#placeOf(login) <= last) : [];
    const wanted = new Set([...logins, ...chosen].flatMap((one) => [one, ...this.suppliersOf(one.steps, one)]));
    return [...wanted].sort((a, b) => this.#placeOf(a) - this.#placeOf(b));
  }

  /**
   * What may have set the scene for an episode, least first: nothing, all that wrote, and all since the restart. When
   * that is too much to replay, one of each kind follows: a refusal long ago may have kept a lock or a connection.
   */
  scenesOf(episode: Episode): Episode[][] {
    const before = this.episodes
      .slice(0, this.#placeOf(episode))
      .filter(({ era, isHeadOnly, isLogin }) => era === episode.era && !isLogin && (episode.isHeadOnly || !isHeadOnly));
    // A crash or a page error may come a moment after the episode that set it off.
    const writers = before.filter((one) => one.writes || one === before.at(-1));
    const recent = latest(before);
    const scenes = [[], latest(writers), recent].filter(
      (scene, index, all) => index === 0 || scene.length > (all[index - 1]?.length ?? 0),
    );
    const varied = latest(firstOfEachOutcome(before));
    const recents = new Set(recent);
    return varied.every((one) => recents.has(one)) ? scenes : [...scenes, varied];
  }

  #lastSaving(names: Set<string>, before: Episode): Episode | undefined {
    const end = this.#placeOf(before);
    const places = [...names].map((name) => this.#placesSaving.get(name)?.findLast((place) => place < end) ?? -1);
    return this.episodes[Math.max(-1, ...places)];
  }

  #placeOf(episode: Episode): number {
    this.#indexEnded();
    return this.#places.get(episode) ?? this.episodes.length - 1;
  }

  #indexEnded(): void {
    for (const episode of this.episodes.slice(this.#places.size, -1)) {
      const place = this.#places.size;
      this.#places.set(episode, place);
      if (episode.isLogin) this.#logins.push(episode);
      for (const name of doneSteps(episode).flatMap(savedBy))
        this.#placesSaving.set(name, [...(this.#placesSaving.get(name) ?? []), place]);
    }
  }
}

function firstOfEachOutcome(episodes: Episode[]): Episode[] {
  const seen = new Set<string>();
  return episodes.filter(({ outcomes }) => {
    const known = seen.size;
    for (const outcome of outcomes) seen.add(outcome);
    return seen.size > known;
  });
}

function latest(episodes: Episode[]): Episode[] {
  let room = maxReplayMs;
  const cut = episodes.findLastIndex(({ durationMs }) => {
    room -= durationMs;
    return room < 0;
  });
  return episodes.slice(cut + 1);
}
