/** Runs in the page. Tells which elements a pointer could reach, without scrolling to them. */
export function reachability(): { canReach(element: Element): boolean; isCovered: boolean } {
  const fillsWindow = (element: Element) => {
    const { width, height } = element.getBoundingClientRect();
    return getComputedStyle(element).position === "fixed" && width > innerWidth * 0.9 && height > innerHeight * 0.9;
  };
  const cover =
    document.querySelector(":modal") ?? document.elementsFromPoint(innerWidth / 2, innerHeight / 2).find(fillsWindow);

  const isScrolledAway = (element: Element, y: number) => {
    for (let box = element.parentElement; box; box = box.parentElement) {
      const { top, bottom } = box.getBoundingClientRect();
      if ((y < top || y > bottom) && /auto|scroll/.test(getComputedStyle(box).overflowY)) return true;
    }
    return false;
  };

  const canReach = (element: Element) => {
    const box = Array.from(element.getClientRects()).find(({ width, height }) => width > 1 && height > 1);
    if (!box || !element.checkVisibility({ visibilityProperty: true }) || element.closest("[inert]")) return false;
    const [x, y] = [box.x + box.width / 2, box.y + box.height / 2];
    if (x < 0 || x > innerWidth) return false;
    const isInView = y >= 0 && y < innerHeight;
    const onTop = isInView ? (element.getRootNode() as Document).elementFromPoint(x, y) : null;
    // A floating label lies over its field, and a disabled button lets the pointer through.
    if (onTop && (element.contains(onTop) || (element.matches(":disabled") && onTop.contains(element)))) return true;
    if (onTop?.closest("label")?.control === element) return !element.matches("[type=checkbox], [type=radio]");
    if (cover && !(cover.contains(element) || element.closest("[role=dialog]"))) return false;
    return isScrolledAway(element, y) || (!isInView && y + scrollY >= 0);
  };
  return { canReach, isCovered: cover !== undefined };
}
