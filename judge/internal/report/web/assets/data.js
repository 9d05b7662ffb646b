// The report, as model.go writes it.

/**
 * @template T
 * @typedef {number & {of?: T}} Ref The number of a line in the store. 0 is nothing.
 */

/**
 * @typedef {'AC'|'WA'|'TLE'|'MLE'|'OLE'|'RE'|'CE'|'JE'} Verdict
 * @typedef {{key: string, name: string, id?: string, total: number, pending?: boolean, late?: boolean,
 *   unlisted?: boolean, skipped?: number, unjudged?: number[]}} Student
 * @typedef {{name: string, input?: Ref<Excerpt>, ran: number, passed: number}} Test
 * @typedef {{id: string, title: string, total: number, weight: number, time: number, memory: number,
 *   tests: Test[], failures: number[][]}} Problem
 * @typedef {{student: number, problem: number, verdict: Verdict, score: number, time: number, limit: number,
 *   language: string, failed: number, detail: Ref<Detail>}} Result
 * @typedef {[test: number, verdict: Verdict, time: number, memory: number, notes?: Ref<Notes>]} Run
 * @typedef {{name: string, verdict: Verdict, score: number, total: number, needs?: string}} Group
 * @typedef {{name: string, text?: Ref<string>, cut?: boolean}} Listing
 * @typedef {{source: string, remarks?: string[], hash?: string, toolchain?: Ref<string>, message?: Ref<string>, memory: number,
 *   memoryLimit: number, groups?: Ref<Group[]>, files?: Listing[], runs?: Run[]}} Detail
 * @typedef {{message?: string, points?: string, retimed?: boolean, nearLimit?: boolean, omitted?: boolean, checked?: boolean,
 *   expected?: Ref<Excerpt>, got?: Ref<Excerpt>, dialogue?: Ref<Excerpt>, stderr?: Ref<string>}} Notes
 * @typedef {{line: number, before: string, marked?: boolean, mark?: string, after?: string, more?: boolean}} Excerpt
 * @typedef {{subject: string, student: number, reason: string}} Omission
 * @typedef {{verdict: string, score: number|null}} Mark
 * @typedef {{name: string, problem: string, result: number, before: Mark|null, after: Mark|null, causes: string}} Change
 * @typedef {{file: string, remarks?: string[], changes?: Change[], unchanged: number}} Comparison
 * @typedef {{input: Excerpt, expected?: Excerpt, validated: boolean, save: string,
 *   exposed: {result: number, verdict: Verdict, message: string}[]}} Finding
 * @typedef {{problem: string, submissions: number, inputs: number, warnings?: string[], findings?: Finding[]}} Stress
 * @typedef {{students: Student[], problems: Problem[], results: Result[], total: number, isolation: string,
 *   skipped: Omission[], errors: Omission[], since?: Comparison, stress?: Stress[]}} Summary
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

/**
 * The line of a result's message that says most.
 * @param {Result} result
 */
function headline(result) {
  const lines = (stored(detailOf(result).message) ?? '').split('\n');
  return (lines.find(line => /error/i.test(line)) ?? lines[0]).slice(0, 300);
}

/** @param {number} problem */
const resultsOn = problem => resultsOf.flatMap(row => row[problem] ?? []);

/** @param {Result[]} results */
const accepted = results => results.filter(result => result.verdict === 'AC');
