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
  shape?: 'line' | 'dot' | 'cross';
  isHidden?: boolean;
  /** Hides it, or shows it again. */
  flip?(): void;
}

/** Options for one of Plot's scales. */
interface Axis {
  type: string;
  domain: number[];
  ticks: number[];
  label: string;
  tickFormat?(tick: number): string;
}

interface Series extends Key {
  /** For the read-out. */
  short?: string;
  points: Point[];
  /** Until the user says otherwise. */
  isHidden?: boolean;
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

/** Something that can be read off an item, and plotted. */
interface Quantity<T> {
  name: string;
  of(item: T): Measure | undefined;
  /** Its standard error. */
  error?(item: T): Measure;
  /** If these are given, a value is a place among them. */
  choices?: string[];
  /** The axis takes this in, besides the values. */
  range?: (number | undefined)[];
  log?: boolean;
  sense?: 'min' | 'max';
}

interface Scatter<T> {
  items: T[];
  across: Quantity<T>;
  up: Quantity<T>;
  /** Of the keys, the one that says how an item looks. */
  keyOf(item: T): Key;
  keys: Key[];
  /** For the read-out. */
  lines(item: T): Line[];
  /** It gets a ring. */
  chosen?: T;
  choose?(item: T): void;
  /** Leaves out the axes' labels, for a small one whose heading says it all. */
  isBare?: boolean;
}

interface Column<T> {
  name: string;
  cell(item: T): Child;
  /** To sort by; without one, the column does not sort. */
  key?(item: T): unknown;
}

interface Line {
  name: string;
  value: string;
  colour?: string;
}

/** What the cursor shows at one stop. */
interface Reading {
  x: unknown;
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
