import { savedBy, variablesIn } from "../../crds/variables.ts";
import { doneSteps, type Episode } from "./episode.ts";

/** A replay is done ten times over, so one that takes longer than this is not worth trying. */
const maxReplayMs = 30_000;

/** The episodes of a tour, and which of them a replay of one needs. */
export class History {
  readonly episodes: Episode[] = [];

  get logins(): Episode[] {
    return this.episodes.filter(({ isLogin }) => isLogin);
  }

  /** The earlier episodes that saved the variables in `steps`, and those that they need in turn, in order. */
  suppliersOf(steps: unknown, before: Episode): Episode[] {
    const names = new Set(variablesIn(steps));
    const suppliers: Episode[] = [];
    for (const episode of names.size > 0 ? this.#before(before).toReversed() : []) {
      if (names.size === 0) break;
      const saved = doneSteps(episode).flatMap(savedBy);
      if (!saved.some((name) => names.has(name))) continue;
      suppliers.unshift(episode);
      for (const name of saved) names.delete(name);
      for (const name of variablesIn(episode.steps)) if (!saved.includes(name)) names.add(name);
    }
    return suppliers;
  }

  /** What must come before these episodes, and then they themselves, in the order of the tour. */
  withNeeds(chosen: Episode[], { withLogin = true } = {}): Episode[] {
    const last = Math.max(...chosen.map((episode) => this.episodes.indexOf(episode)));
    const logins = withLogin ? this.episodes.slice(0, last + 1).filter(({ isLogin }) => isLogin) : [];
    const wanted = new Set([...logins, ...chosen].flatMap((one) => [one, ...this.suppliersOf(one.steps, one)]));
    return this.episodes.filter((episode) => wanted.has(episode));
  }

  /**
   * What may have set the scene for an episode, least first: nothing, all that wrote, and all since the restart. When
   * that is too much to replay, one of each kind follows: a refusal long ago may have kept a lock or a connection.
   */
  scenesOf(episode: Episode): Episode[][] {
    const before = this.#before(episode).filter(
      ({ era, isHeadOnly, isLogin }) => era === episode.era && !isLogin && (episode.isHeadOnly || !isHeadOnly),
    );
    // A crash or a page error may come a moment after the episode that set it off.
    const writers = before.filter((one) => one.writes || one === before.at(-1));
    const recent = latest(before);
    const scenes = [[], latest(writers), recent].filter(
      (scene, index, all) => index === 0 || scene.length > (all[index - 1]?.length ?? 0),
    );
    const varied = latest(firstOfEachOutcome(before));
    return varied.every((one) => recent.includes(one)) ? scenes : [...scenes, varied];
  }

  #before(episode: Episode): Episode[] {
    return this.episodes.slice(0, this.episodes.indexOf(episode));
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
