// The page's own types. types.d.ts has those of its data.

// From libraries/.
declare const Plot: any;
declare const d3: any;

type Child = Node | string | null | undefined | false;

/** The band runs from y - margin to y + margin. The remark is for the read-out. */
type Point = [x: number, y?: Measure, margin?: Measure, remark?: string];

/** An entry of a legend. */
interface Key {
  name: string;
  colour: string;
  dash?: string;
}

interface Series extends Key {
  /** For the read-out. */
  short?: string;
  points: Point[];
}

interface Level {
  name: string;
  y: number;
}

interface View {
  logX?: boolean;
  logY?: boolean;
  /** Fits the y axis to the later part of the curves. */
  closeUp?: boolean;
}

interface Chart {
  xLabel: string;
  yLabel: string;
  view: View;
  series: Series[];
  levels?: Level[];
}

interface Line {
  name: string;
  value: string;
  colour?: string;
}

/** What the cursor shows at one stop. Without a y, the lines stand at the bottom. */
interface Reading {
  x: unknown;
  y?: unknown;
  lines: Line[];
  marks: unknown;
}

interface Drawing {
  /** For Plot.plot. */
  options: Record<string, any>;
  keys?: Key[];
  stops: number;
  /** The stop nearest to a pixel, given Plot's scales. */
  find(pixel: number[], x: any, y: any): number;
  read(stop: number): Reading;
  choose?(stop: number): void;
}

/** One moment of a recording. */
interface Moment {
  recording: Recording;
  step: number;
  cells: number[];
}

/** How one game looks. */
interface Art {
  /** The outline of that much food, in the cell whose corner is (x, y). */
  food(x: number, y: number, amount: number): string;
  /** An actor, around the origin, in a cell one unit wide. */
  token(seat: number): SVGElement;
  scale(actor: Actor): number;
  /** The player's genome and reasons. */
  panel(player: Player): { element: Element; show(moment: Moment): void };
}
