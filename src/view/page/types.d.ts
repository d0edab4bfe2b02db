// The data that the C code in the folder above gives the page. A number that is not finite is null.
type Measure = number | null;
/** Each as one would type it. */
type Settings = Record<string, string>;

interface Page {
  version: string;
  folder?: string;
  run?: Run;
  sweep?: Sweep;
  world?: World;
  why_no_world?: string;
  /** It changes when the folder is made anew under other settings. */
  identity?: number;
  served?: boolean;
  /** It changes with any of the data. */
  revision?: number;
  /** Why a served folder cannot be read. */
  problem?: string;
  form?: Field[];
}

interface World {
  game: string;
  length: number;
  /** None for digits. */
  genes?: Gene[];
  built_in: string[];
  /** Those that decide a score. */
  settings: Settings;
  costly: boolean;
  has_replay: boolean;
  legend?: RobiLegend & AdaptioLegend;
}

/** As in a --genes file. */
interface Gene {
  name: string;
  type: string;
  count?: number;
  min?: number;
  max?: number;
  log?: boolean;
  held?: boolean;
  choices?: unknown[];
}

interface RobiLegend {
  /** By digit. */
  actions: string[];
  situations: Situation[];
  /** Of its memory; each has a table of actions. */
  states?: number;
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

/** A row that has only its generation is the start of a gap. */
type Row = [generation: number, best?: Measure, mean?: Measure, spread?: Measure,
  diversity?: Measure, ...gauges: Measure[]];

interface Objective {
  name: string;
  sense: 'min' | 'max';
}

/** Of a front. */
interface Member {
  genome: string;
  values?: unknown[];
  objectives: Measure[];
  stderr: Measure[];
}

interface Run {
  state: string;
  generation: number;
  last_generation: number;
  training_games: number;
  invalid_genomes: number;
  ended_by?: string;
  stopped_by?: string;
  /** Of the generation in progress. */
  games_so_far?: [done: number, all: number];
  missing?: string;
  damaged?: number;
  seconds?: Record<string, number>;
  origin?: Record<string, string | number>;
  /** The first runs stored only their names. */
  gene_types?: (Gene | string)[];
  best: Score | null;
  front?: Member[];
  no_champion?: string;
  objectives?: Objective[];
  constraints?: string[];
  gauges?: string[];
  settings: Settings;
  /** These reproduce the run, and take it further. */
  command: string;
  onward?: string;
  history: Row[];
  players: Player[];
}

interface Player {
  label: string;
  /** The genome, or a bot's name. */
  text: string;
  /** Of the first genes, unless they are digits. */
  values?: unknown[];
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
  /** If the frames stop short of the end. */
  final_score?: Measure;
}

type Actor = [x: number, y: number, score: number, alive: number];
type AdaptioReasons = [seen: number[], scores: Measure[], barred: number[]];

/** The action is the next one, and null at the game's end. Changes are pairs of place and value. */
type Frame = [actors: Actor[], action: string | null, changes: number[], reasons: unknown];

interface Sweep {
  state: string;
  runs: number;
  runs_finished: number;
  runs_dropped: number;
  training_games: number;
  varying: string[];
  shared: Settings;
  damaged: { run: string; problem: string }[];
  contests: Contest[];
  advice: string | null;
  /** By contest, and then the best first. */
  groups: Group[];
  /** The numbers of games at which curves have their points. */
  games: number[];
  curve_repeats: number;
  /** To be followed by a slash and a run's name. */
  report_command: string;
  /** The best run of the best combination, if there is only one contest. */
  winner?: { folder: string; baselines?: Record<string, Score>; command: string };
}

/** The combinations that share a world and a length, and so can be ranked. */
interface Contest {
  settings: Settings;
  measure: string;
  lowest_first: boolean;
  more_repeats: number | null;
}

interface Group {
  name: string;
  /** Those that are not shared. */
  settings: Settings;
  contest: number;
  repeats: number;
  repeats_done: number;
  mean: Measure;
  interval: Measure;
  median: Measure;
  p_value: Measure;
  best: boolean;
  tied_with_best: boolean | null;
  dropped: boolean;
  damaged: boolean;
  training_games: number;
  curve?: [games: number, mean: Measure, interval: Measure, repeats: number][];
  /** Left out of a very large sweep. */
  runs?: SweepRun[];
}

interface SweepRun extends Score {
  run: string;
  seed: number;
  state: string;
  generation: number;
  training_games: number;
  /** By place in Sweep.games. */
  curve?: Measure[];
}

interface Field {
  name: string;
  help: string;
  value: number;
  min: number;
  max: number;
  whole: boolean;
  of_search: boolean;
}

/** One of the workbench's evolutions. It is empty if the server has forgotten that one. */
interface Followed {
  running?: boolean;
  run?: Run;
  problem?: string;
}
