// Finding students by what someone would type for their names.

/** @type {Record<string, string>} Letters that Unicode does not take apart. */
const plainLetters = {
  ø: 'o', ł: 'l', đ: 'd', ð: 'd', ħ: 'h', ŧ: 't', ı: 'i', ŋ: 'n', ə: 'e', ς: 'σ',
  ß: 'ss', æ: 'ae', œ: 'oe', þ: 'th',
};

/** @param {string} text */
const folded = text => text.replace(/['’‘ʼʻ`´]/g, '').normalize('NFKD').toLowerCase()
  .replace(/\p{M}/gu, '').replace(/[^\0-~]/g, letter => plainLetters[letter] ?? letter);

const searchable = report.students.map(student => folded(`${student.name} ${student.id ?? ''} ${student.key}`));

/**
 * The words may come in any order, with any punctuation between them.
 * @type {(query: string) => (student: number) => boolean}
 */
function matching(query) {
  const words = folded(query).split(/[\s\p{P}]+/u);
  return student => words.every(word => searchable[student].includes(word));
}
