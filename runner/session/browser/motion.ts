/**
 * Runs in the page. Ends each brief transition and animation at once, so that a drawer or a menu is in its place when the
 * page is read, and no frames are drawn on the way. A longer one may be what times a message.
 */
export function skipBriefMotion(): void {
  const finish = ({ target }: Event) => {
    for (const animation of target instanceof Element ? target.getAnimations() : []) {
      const isBrief = Number(animation.effect?.getComputedTiming().endTime) <= 600;
      if (isBrief && animation.playState === "running" && animation.playbackRate !== 0) animation.finish();
    }
  };
  for (const type of ["transitionrun", "animationstart"]) addEventListener(type, finish, true);
}
