// The data that the C code in the folder above gives the page. A number that is not finite is null.
type Measure = number | null;

interface Page {
  version: string;
  folder?: string;
  run?: Run;
  sweep?: Sweep;
  world?: World;
  /** Why there is no world. */
  hitch?: string;
  served?: boolean;
  form?: Field[];
}

interface World {
  game: string;
  length: number;
  genes?: string[];
  built_in: string[];
  /** Only a game that has a replay has one. */
  legend?: RobiLegend & AdaptioLegend;
}

interface RobiLegend {
  /** By digit. */
  actions: string[];
  situations: Situation[];
}

interface Situation {
  gene: number;
  up: number;
  down: number;
  left: number;
  right: number;
  here: number;
}

interface AdaptioLegend {
  sight: [x: number, y: number][];
  directions: { name: string; x: number; y: number }[];
}

/** It also holds the game's own measures. */
interface Score {
  mean: Measure;
  stderr: Measure;
  games?: number;
  provisional?: boolean;
  baselines?: Record<string, Score>;
}

type Row = [generation: number, best: Measure, mean: Measure, spread: Measure, diversity: Measure];

interface Run {
  state: string;
  generation: number;
  last_generation: number;
  training_games: number;
  invalid_genomes: number;
  missing?: string;
  seconds?: Record<string, number>;
  origin?: Record<string, string | number>;
  genes?: string[];
  best: Score | null;
  settings: Record<string, string>;
  command: string;
  history: Row[];
  players: Player[];
}

interface Player {
  label: string;
  /** The genome, or a bot's name. */
  text: string;
  bot?: boolean;
  score?: Score;
  recordings?: Recording[];
}

interface Recording {
  board: number;
  title: string;
  width: number;
  height: number;
  steps: number;
  /** A digit a cell, row by row: an amount of food, or 9 for a wall. */
  cells: string;
  rivals: string[];
  frames: Frame[];
}

type Actor = [x: number, y: number, score: number, alive: number];
type AdaptioReasons = [seen: number[], scores: Measure[]];

/** The action is the next one, and null at the game's end. Changes are pairs of place and value. */
type Frame = [actors: Actor[], action: string | null, changes: number[], reasons: unknown];

interface Sweep {
  state: string;
  runs: number;
  runs_finished: number;
  runs_running: number;
  training_games: number;
  varying: string[];
  /** The best first. */
  groups: Group[];
  curve_repeats: number;
  settings: Record<string, string>;
  winner?: { folder: string; best: Score; command: string };
}

interface Group {
  /** Of the settings that vary. */
  values: string[];
  repeats: number;
  repeats_done: number;
  mean: Measure;
  interval: Measure;
  training_games: number;
  curve?: Point[];
}

interface Field {
  name: string;
  help: string;
  value: number;
  min: number;
  max: number;
  whole: boolean;
}

// The page's own.
type Child = Node | string | null | undefined | false;
type Point = [x: number, y: Measure, low?: Measure, high?: Measure];

interface Series {
  name: string;
  colour: string;
  points: Point[];
}

interface Plot {
  xLabel: string;
  yLabel: string;
  logarithmic: boolean;
  /** Fits the y axis to the later part of the curves. */
  closeUp?: boolean;
  series: Series[];
  levels?: { name: string; y: number }[];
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
