// The report, as model.go writes it.

/**
 * @template T
 * @typedef {number & {of?: T}} Ref The number of a line in the store. 0 is nothing.
 */

/**
 * @typedef {'AC'|'WA'|'TLE'|'MLE'|'OLE'|'RE'|'CE'|'JE'} Verdict
 * @typedef {{key: string, name: string, id?: string, total: number, pending?: boolean, late?: boolean,
 *   unlisted?: boolean, skipped?: number, unjudged?: number[]}} Student
 * @typedef {{name: string, ran: number, passed: number, given?: Ref<Given>}} Test
 * @typedef {{input: Excerpt, args?: string, files?: string[], wholes: Whole[]}} Given
 * @typedef {{label: string, name: string, size: number, data?: Ref<string>, command?: string}} Whole
 * @typedef {{id: string, title: string, total: number, weight: number, time: number, memory: number,
 *   tests: Test[], failures: number[][], outputOnly?: boolean}} Problem
 * @typedef {{student: number, problem: number, verdict: Verdict, score: number, time: number, limit: number,
 *   language: string, failed: number, detail: Ref<Detail>}} Result
 * @typedef {[test: number, verdict: Verdict, time: number, memory: number, notes?: Ref<Notes>]} Run
 * @typedef {{name: string, verdict: Verdict, score: number, total: number, needs?: string}} Group
 * @typedef {{name: string, text?: Ref<string>, cut?: boolean}} Listing
 * @typedef {{source: string, remarks?: string[], hash?: string, toolchain?: Ref<string>, message?: Ref<string>,
 *   headline?: Ref<string>, timeLimit: number, memory: number, memoryLimit: number, groups?: Ref<Group[]>,
 *   hints?: string[], files?: Listing[], runs?: Run[]}} Detail
 * @typedef {{message?: string, points?: string, retimed?: boolean, nearLimit?: boolean, omitted?: boolean,
 *   checked?: boolean, missing?: boolean, limit?: number, memoryLimit?: number, case?: Ref<Excerpt>,
 *   caseNumber?: number, expected?: Ref<Excerpt>, got?: Ref<Excerpt>, dialogue?: Ref<Excerpt>,
 *   stderr?: Ref<string>, fault?: string}} Notes
 * @typedef {{line: number, before: string, marked?: boolean, mark?: string, after?: string,
 *   more?: boolean}} Excerpt
 * @typedef {{subject: string, student: number, reason: string}} Omission
 * @typedef {{verdict: string, score: number|null}} Mark
 * @typedef {{name: string, problem: string, result: number, before: Mark|null, after: Mark|null,
 *   causes: string}} Change
 * @typedef {{file: string, remarks?: string[], changes?: Change[], unchanged: number}} Comparison
 * @typedef {{result: number, verdict: Verdict, message: string}} Exposed
 * @typedef {{input: Ref<Excerpt>, expected?: Ref<Excerpt>, wholes: Whole[], validated: boolean, save: string,
 *   exposed: Exposed[]}} Finding
 * @typedef {{problem: string, submissions: number, inputs: number, warnings?: string[], findings?: Finding[]}} Stress
 * @typedef {{student: number, column: number, judged: number|null, changes: string, score: number|null,
 *   note?: string}} Adjustment
 * @typedef {{lead: string, lines: string, results: number[]}} Advice
 * @typedef {{students: Student[], problems: Problem[], results: Result[], total: number, isolation: string,
 *   skipped: Omission[], errors: Omission[], unmatched: Omission[], since?: Comparison, stress?: Stress[],
 *   adjustments?: Adjustment[], advice?: Advice[], afterAdvice?: string}} Summary
 */

/** @param {string} id */
const byId = id => /** @type {HTMLElement} */ (document.getElementById(id));

/** @type {Summary} */
const report = JSON.parse(byId('summary').textContent ?? '');

/** @type {Record<Verdict, string>} */
const verdictNames = {
  AC: 'Accepted', WA: 'Wrong answer', TLE: 'Time limit exceeded', MLE: 'Memory limit exceeded',
  OLE: 'Output limit exceeded', RE: 'Run-time error', CE: 'Compile error', JE: 'Judge error',
};
const verdicts = /** @type {Verdict[]} */ (Object.keys(verdictNames));

/** @type {(Result|undefined)[][]} By student, then by problem. */
const resultsOf = report.students.map(() => report.problems.map(() => undefined));
for (const result of report.results) resultsOf[result.student][result.problem] = result;

/** @type {(Adjustment|undefined)[][]} Likewise. */
const adjustmentsOf = report.students.map(() => []);
for (const adjustment of report.adjustments ?? []) adjustmentsOf[adjustment.student][adjustment.column] = adjustment;

/** @type {Map<Result, [Finding, Exposed][]>} What stress found out about accepted submissions. */
const exposures = new Map();
for (const finding of report.stress?.flatMap(({findings}) => findings ?? []) ?? []) {
  for (const exposed of finding.exposed) {
    const result = report.results[exposed.result];
    exposures.set(result, [...exposures.get(result) ?? [], [finding, exposed]]);
  }
}

const everyone = [...report.students.keys()];

/** @type {(student: number, problem: number) => Verdict|'unjudged'|'none'} */
const kindOf = (student, problem) =>
  resultsOf[student][problem]?.verdict ?? (report.students[student].unjudged?.includes(problem) ? 'unjudged' : 'none');

/**
 * Counts those who submitted, whether or not their work could be judged.
 * @type {(problem: number, among?: number[]) => number}
 */
const submitters = (problem, among = everyone) => among.filter(i => kindOf(i, problem) !== 'none').length;

/**
 * Why a submitter who is not on the roster may be someone who is.
 * @param {number} student
 */
const doubtAbout = student => report.students[student].unlisted &&
  report.unmatched.find(item => item.student === student)?.reason;

/** @type {string[]|undefined} */
let storeLines;

/**
 * Parses one value of the store.
 * @template T
 * @param {Ref<T>|undefined} ref
 * @returns {T|undefined}
 */
function stored(ref) {
  storeLines ??= (byId('store').textContent ?? '').split('\n');
  return ref ? JSON.parse(storeLines[ref - 1]) : undefined;
}

/** @param {Result} result */
const detailOf = result => /** @type {Detail} */ (stored(result.detail));

/** @param {Result} result */
const failedTest = result => report.problems[result.problem].tests[result.failed]?.name ?? '';

/** @param {Result} result */
const headline = result => stored(detailOf(result).headline) ?? '';

/** @param {number} problem */
const resultsOn = problem => resultsOf.flatMap(row => row[problem] ?? []);

/** @param {Result[]} results */
const accepted = results => results.filter(result => result.verdict === 'AC');
