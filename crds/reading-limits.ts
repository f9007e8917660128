/** Of maps and lists within each other, in whatever configures a run. */
export const maxNesting = 200;

export const tooDeep = `is nested deeper than the limit of ${maxNesting} levels`;

/** A file with this many mistakes is not read further. */
export const maxProblems = 1000;
