// What differs between two replies, as ranges of characters in each.

// Scripts that put no spaces between words are compared by the character.
const WORD = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]\p{M}*|[\p{L}\p{N}\p{M}_]+|\S/gu;
const SENTENCE = /\S[^\n.]*\.?/gu;
const MOST_PAIRS = 6e6;

function differences(before, after) {
  const byWord = unmatched(tokens(before, WORD), tokens(after, WORD));
  const bySentence = () => unmatched(tokens(before, SENTENCE), tokens(after, SENTENCE), true);
  const [removed, added] = byWord ?? bySentence();
  return [ranges(before, removed), ranges(after, added)];
}

function tokens(text, pattern) {
  return Array.from(text.matchAll(pattern), (match) => ({ text: match[0], at: match.index }));
}

// The tokens of each side that are not in a longest common subsequence. Where finding one would
// take too long it gives null or, if `roughly`, the tokens that the other side lacks altogether.
function unmatched(left, right, roughly = false) {
  const shorter = Math.min(left.length, right.length);
  let [start, end] = [0, 0];
  while (start < shorter && left[start].text === right[start].text) start++;
  while (end < shorter - start && left.at(-1 - end).text === right.at(-1 - end).text) end++;
  const [a, b] = [left, right].map((side) => side.slice(start, side.length - end));
  if (a.length * b.length > MOST_PAIRS) return roughly ? [lacking(a, b), lacking(b, a)] : null;

  const numbers = new Map([...a, ...b].map((token, at) => [token.text, at]));
  const [x, y] = [a, b].map((side) => Int32Array.from(side, (token) => numbers.get(token.text)));
  const width = y.length + 1;
  const common = new Uint16Array((x.length + 1) * width);
  for (let i = x.length - 1; i >= 0; i--) {
    for (let j = y.length - 1, at = i * width + j; j >= 0; j--, at--) {
      common[at] = x[i] === y[j] ? common[at + width + 1] + 1 : Math.max(common[at + width], common[at + 1]);
    }
  }
  const [removed, added] = [[], []];
  let [i, j] = [0, 0];
  while (i < x.length && j < y.length) {
    if (x[i] === y[j]) [i, j] = [i + 1, j + 1];
    else if (common[(i + 1) * width + j] >= common[i * width + j + 1]) removed.push(a[i++]);
    else added.push(b[j++]);
  }
  return [removed.concat(a.slice(i)), added.concat(b.slice(j))];
}

function lacking(side, other) {
  const known = new Set(other.map((token) => token.text));
  return side.filter((token) => !known.has(token.text));
}

// Tokens with only spaces between them make one range.
function ranges(text, found) {
  const joined = [];
  for (const { text: token, at } of found) {
    const last = joined.at(-1);
    if (last && /^ *$/.test(text.slice(last[1], at))) last[1] = at + token.length;
    else joined.push([at, at + token.length]);
  }
  return joined;
}
