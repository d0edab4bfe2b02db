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
  min?: number | number[];
  max?: number | number[];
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
  failed_games?: number;
  same_in?: number;
  measures?: Record<string, Measure>;
  broken?: string[];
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
  /** Empty until the run has finished. */
  stderr: Measure[];
  constraints?: Measure[];
}

/** The hypervolume is against the reference point of the run's sweep, if it has one. */
type FrontRow = [generation: number, hypervolume: Measure, ...bests: Measure[]];

interface Run {
  state: string;
  generation: number;
  last_generation: number;
  training_games: number;
  invalid_genomes: number;
  ended_by?: string;
  stopped_by?: string;
  error?: string;
  busy?: Measure;
  seconds_left?: Measure;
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
  front_history?: FrontRow[];
  in_sweep?: { reference: Record<string, Measure>; hypervolume: Measure };
  no_champion?: string;
  objectives?: Objective[];
  constraints?: string[];
  /** Those of the constraints that are equalities, with their tolerances. */
  equalities?: Record<string, number>;
  nearest_miss?: Score;
  noise?: string;
  /** The champion's genes that lie on a bound, and the command that goes on with wider ones. */
  on_bounds?: Record<string, 'min' | 'max'>;
  widening?: string;
  /** Of a fit, by gene. */
  best_errors?: Record<string, Measure>;
  best_correlations?: Record<string, Record<string, number>>;
  undetermined?: Record<string, string>;
  errors_assume?: string;
  gauges?: string[];
  settings: Settings;
  /** These reproduce the run, and take it further. */
  command: string;
  onward?: string;
  history: Row[];
  players: Player[];
  trend?: Trend;
  /** The rest are of a run that has a record. */
  evaluations?: Evaluations;
  reused?: number;
  failures?: Failure[];
  importance?: Shares;
  failing_genes?: string[];
  /** By objective or constraint. */
  effects?: Record<string, Effects>;
}

interface Trend {
  record_generation: number;
  games_since: number;
  late_gain: Measure;
  improving: boolean | null;
}

type RecordedRun = Run & { evaluations: Evaluations };

/** By gene. */
type Shares = Record<string, number>;

interface Effects {
  explained: number;
  shares: Shares;
  among_best?: Shares;
  no_effect: string[];
}

interface Failure {
  reason: string;
  count: number;
  example: { id: number; host: string; stderr: string; genome?: string; genes?: object };
}

interface Evaluations {
  count: number;
  /** The first that are free, each with the range in which the search starts. */
  genes: { name: string; min?: number; max?: number; log?: boolean; choices?: string[] }[];
  /** The objectives, which have a sense; then the constraints; then any others. */
  outputs: { name: string; sense?: 'min' | 'max' }[];
  /** All of them or a sample, by id. */
  rows: Evaluation[];
  /** The id of the best, or else of the nearest to being feasible. */
  best?: number;
  /** The best's, in a fit. */
  residuals?: [place: number, value: number][];
  slots: number;
  load: [seconds: number, games: number][];
  /** It exports them all. */
  command: string;
}

interface Evaluation {
  id: number;
  generation: number;
  purpose: string;
  status: string;
  reason?: string;
  infeasible?: boolean;
  /** Its start, on the clock of Evaluations.load. */
  at: number;
  seconds: number;
  slot: number;
  host: string;
  /** Null for a gene that is not in use. */
  genes: Measure[];
  outputs: Measure[];
}

/** A genome that was tried in the workbench. */
interface Trial extends Player {
  score: Score;
  broken: string[];
  /** The first, if any game failed. */
  failure?: { reason: string; stderr: string };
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
  failed_games?: number;
  seconds_left?: Measure;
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
  /** Of hypervolumes, by objective. */
  reference?: Record<string, Measure>;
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
  front?: Measure[][];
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
  stopping?: boolean;
  /** Spent so far on the generation in hand. */
  step_seconds?: number;
  run?: Run;
  problem?: string;
}
