"""Scores outputs for a boardmill dataset, by the same rule as `boardmill score`.

verl calls `compute_score`, TRL calls `reward` or `boxed_reward`, and task.yaml names the last three
functions for lm-evaluation-harness. Scoring needs only Python's standard library.
"""

from __future__ import annotations

import glob
import importlib
import re
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any


def compute_score(
    data_source: str, solution_str: str, ground_truth: str, extra_info: object = None, *, boxed_only: bool = False, **_: object
) -> float:
    """Return 1.0 if the result in an output is right, else 0.0. The ground truth is all that it needs to know."""
    output, truth = solution_str or "", str(ground_truth)
    if _COUNT_TRUTH.fullmatch(truth):
        return float(read_count(output, boxed_only) == truth)
    match = _FACINGS_TRUTH.fullmatch(truth)
    if match is None:
        raise ValueError(f"found the ground truth {truth[:60]!r}, expected a row's reward_model['ground_truth']")
    facings = read_facings(output, boxed_only, has_cameras=any(camera in match[2] for camera in _RAYS))
    return float(facings is not None and blind_spots(match[2].split("/"), facings) == int(match[1]))


def read_count(output: str, boxed_only: bool = False) -> str | None:
    """Return the integer that an output gives as its result, in its shortest digits, or None."""
    return _read(output, _DIGIT.search, _count_in_box, None if boxed_only else _last_count)


def read_facings(output: str, boxed_only: bool = False, has_cameras: bool = True) -> str | None:
    """Return the letters that an output gives as its result, or None. Without cameras, any box counts."""
    return _read(output, lambda box: not has_cameras or _facings_in(box), _facings_in, None if boxed_only else _last_facings)


def _read(
    output: str,
    is_in: Callable[[str], object],
    from_box: Callable[[str], str | None],
    unboxed: Callable[[str], str | None] | None,
) -> str | None:
    reply = output.rpartition("</think>")[2]
    boxes, closed = _boxes_in(reply)
    if not closed or "<think>" in reply:
        return None
    boxes = [(start, end) for start, end in boxes if is_in(_plain(reply[start:end]))]
    if not boxes:
        return unboxed(reply) if unboxed else None
    start, end = boxes[-1]
    if len(boxes) > 1 and _JOINS_ALTERNATIVES.fullmatch(_plain(reply[boxes[-2][1] : start])):
        return None
    box = _plain(reply[start:end])
    return None if _GUESS_IN_BOX.search(box) else _unless_guess(reply, start, end, from_box(box))


def _pattern(text: str) -> re.Pattern[str]:
    return re.compile(text, re.ASCII)


_COUNT_TRUTH = _pattern(r"0|[1-9][0-9]*")
_FACINGS_TRUTH = _pattern(r"blind_spots=([0-9]{1,7}) board=([0-6/]+)")

# JSON makes a backspace of a lone backslash before "boxed".
_BRACE = _pattern(r"((?:boxed|\\fbox|\x08oxed) *)?\{|\}")


def _boxes_in(reply: str) -> tuple[list[tuple[int, int]], bool]:
    """Find what each box holds, and whether the last is closed. Of boxes within boxes, the innermost counts."""
    boxes = []
    start, depth = 0, 0
    for brace in _BRACE.finditer(reply):
        if brace[1]:
            start, depth = brace.end(), 1
        elif depth > 0:
            depth += 1 if brace[0] == "{" else -1
            if depth == 0:
                boxes.append((start, brace.start()))
    return boxes, depth == 0


_ABOUT = r"(?i:\b(?:about|around|roughly|approx[a-z]*|sim)\b)"
# A comma alone makes no choice, as in "3 times 4, or 12".
_OR_ELSE = r"(?:[ (]+or|[ ,(]+or +(?:maybe|perhaps|possibly)) +"
_GUESS_IN_BOX = _pattern(_ABOUT + r"|(?i:\bor\b)|[约약] *[0-9]|\b[Nn]ot +(?:[0-9]|[URDL]+\b)|[0-9][ (]*at (?:least|most)\b")
_JOINS_ALTERNATIVES = _pattern(r"[ \n,(]*(?:[a-z]+[ \n,]+){0,2}(?i:or)\b[ \n,]*(?:[a-z]+[ \n,]+){0,2}")
_GUESS_BEFORE = _pattern(rf"(?:{_ABOUT}|≈|(?:[0-9]|\b[URDL]+){_OR_ELSE})[ .]*\Z")
_GUESS_AFTER = _pattern(_OR_ELSE + r"(?:[0-9]|(?:[URDL]+|so|more|less|fewer)\b)")
_RANGE_BEFORE = _pattern(r"\b([0-9][0-9,]*) *(?:[-\u2013]| to) *\Z|\b[Bb]etween +([0-9][0-9,]*) +and *\Z")
_REACH = 100


def _unless_guess(text: str, start: int, end: int, result: str | None) -> str | None:
    """Return a result, unless the words round it make it a guess."""
    before, after = _plain(text[max(0, start - _REACH) : start]), _plain(text[end : end + _REACH])
    match = _RANGE_BEFORE.search(before)
    low = match and _shortest(match[1] or match[2])
    is_range = low and result and result.isdigit() and (len(low), low) < (len(result), result)  # "from 15 to 12" is none
    return None if is_range or _GUESS_BEFORE.search(before) or _GUESS_AFTER.match(after) else result


# Each sign gets one spelling. The escapes are the minus sign and full-width signs and digits.
_RESPELLINGS = {
    **dict.fromkeys([r"\text{,}", "{,}", r",\!", r",\,", "\uff0c"], ","),
    "^{": "^",
    "\u2212": "-",
    "\uff1a": ":",
    "->": "→",
    "=>": "⇒",
    r"\uparrow": "↑",
    r"\rightarrow": "→",
    r"\downarrow": "↓",
    r"\leftarrow": "←",
    **{chr(0xFF10 + digit): str(digit) for digit in range(10)},
}
_RESPELLED = _pattern("|".join(map(re.escape, _RESPELLINGS)))
_FRACTION = _pattern(r"frac\{([0-9]+)\}\{")
# The LaTeX, Markdown and odd spaces that change only the look.
_DECORATION = _pattern(
    r"\\begin\{array\}\{[lcr|]*\}|\\(?:(?:text)?color|begin|end)\{[a-z]*\}"
    r"|\\(?:text[a-z]*|math[a-z]*|boxed|[fm]box|boldsymbol|b[fm]|rm|emph|operatorname|underline)\b"
    r"|\\(?:displaystyle|[lL]arge|LARGE|[hH]uge|q?quad|left|right|to)\b"
    r"|\\(?:checkmark|(?:black)?square|qed|therefore|implies|Rightarrow)\b"
    r"|\\[,;:!# ()\[\]{}]|[{}*$~\t\r`\xa0\u2009\u202f\u3000]"
)


def _plain(text: str) -> str:
    text = _RESPELLED.sub(lambda sign: _RESPELLINGS[sign[0]], text)
    return _DECORATION.sub(" ", _FRACTION.sub(r" \1/", text))


# Words in brackets after a result, as in "12 (of 36 cells)" and "U (up)".
_ASIDE = _pattern(r"([0-9URDL]) *\((?=[^()]*[a-z]{2})[^()]*\)")
_DIGIT = _pattern("[0-9]")
# A token is a word or a numeral. It takes the hyphens after it, so only a free one is a minus.
_TOKEN = _pattern(
    r"(?:[A-Za-z][A-Za-z0-9]*"
    r"|(-?(?:[0-9]{1,3}(?: [0-9]{3})+\b|[0-9]+)(?:[.,/^_][0-9]+)*)([A-Za-z][A-Za-z0-9]*)?)-*"
)
_INTEGER = _pattern(r"(-?)([0-9]+|[0-9]{1,3}(?:[, _][0-9]{3})+)(?:\.0+)?")
# A box may hold a sum before its result, and words round it, but nothing that makes it a bound or another number.
_WORKED_SUM = _pattern(r"^(?s:.*[^<>!])?=")
_CHANGES_NUMBER = _pattern(
    r"[\\<>^%±\xd7÷²³¼½¾√\u223c≈≠≤≥≦≧⩽⩾]|^ *- |(?:^| )\.[0-9]|[0-9](?:!| *[+?])"
    r"|(?i:\b(?:at least|at most|up to|than|over|under|minus|negative) +[0-9])"
    r"|[0-9] +(?:hundred|thousand|[mb]illion)\b"
)


def _last_numeral(text: str) -> tuple[re.Match[str] | None, int]:
    """Return the last numeral, and how many there are. Those with letters are part of a word, such as 8x8 and 2nd."""
    last, count = None, 0
    for token in _TOKEN.finditer(text):
        if token[1] and not token[2]:
            last, count = token, count + 1
    return last, count


def _count_in_box(box: str) -> str | None:
    box = _WORKED_SUM.sub("", _ASIDE.sub(r"\1", box))
    numeral, count = _last_numeral(box)
    return _shortest(numeral[1]) if numeral and count == 1 and not _CHANGES_NUMBER.search(box) else None


def _last_count(reply: str) -> str | None:
    for line in map(_plain, reversed(reply.split("\n"))):
        if numeral := _last_numeral(line)[0]:
            return _unless_guess(line, *numeral.span(1), _shortest(numeral[1]))
    return None


def _shortest(numeral: str) -> str | None:
    """Work on text, since int() refuses more than 4,300 digits."""
    match = _INTEGER.fullmatch(numeral)
    if match is None:
        return None
    digits = re.sub("[, _]", "", match[2]).lstrip("0")
    return match[1] + digits if digits else "0"


# Outside a box only capitals count, since "right" and "left" are everyday words. A run is a letter a line, or one line.
_RUN_OF_FACINGS = _pattern(r"""(?:\n[ -]*[URDL][ ,]*)+\n[ -]*[URDL]\b|\b[URDL]+\b(?:(?:[ ,;'"/|>→-]|and\b)+[URDL]+\b)*""")
_CAPTION = _pattern(r"^[A-Za-z ]+[:=]")
_WORD = _pattern(r"[A-Za-z]+")
_FACING_OF_WORD = {"UP": "U", "RIGHT": "R", "DOWN": "D", "LEFT": "L", "AND": ""}
_SPELL_ARROWS = str.maketrans("↑→↓←", "URDL")


def _last_facings(reply: str) -> str | None:
    text = "\n" + _plain(reply)
    runs = list(_RUN_OF_FACINGS.finditer(text))
    return _unless_guess(text, *runs[-1].span(), _facings_in(runs[-1][0])) if runs else None


def _facings_in(text: str) -> str:
    """Join the letters, words or arrows that are facings. Among other words, capitals come first."""
    text = _CAPTION.sub("", _ASIDE.sub(r"\1", text))
    if not _WORD.search(text):  # between letters, an arrow only leads to the next
        text = text.translate(_SPELL_ARROWS)
    words = _WORD.findall(text)
    spelled = [_FACING_OF_WORD.get(word, word) for word in map(str.upper, words)]
    facings = [letters for letters in spelled if not letters.strip("URDL")]
    letters, capitals = "".join(facings), "".join(word for word in words if not word.strip("URDL"))
    other_words = len(facings) < len(words)
    return capitals if other_words and (capitals or len(letters) == 1) else letters  # "12 cells left" has no facing


_STEPS = [(-1, 0), (0, 1), (1, 0), (0, -1)]  # up, right, down, left
# By type of camera: the quarter turns from its facing in which it looks.
_RAYS = {"1": [0], "2": [0, 2], "3": [0, 1], "4": [3, 0, 1], "5": [0, 1, 2, 3]}


def blind_spots(rows: Sequence[str], facings: str) -> int | None:
    """Count the empty cells that the facings leave unseen. Return None unless there is one for each camera."""
    cameras = [(y, x) for y, row in enumerate(rows) for x, cell in enumerate(row) if cell in _RAYS]
    if len(facings) != len(cameras):
        return None
    crossed = [bytearray(len(row)) for row in rows]  # a bit for each direction in which a ray has passed
    for (row, column), facing in zip(cameras, facings):
        for turns in _RAYS[rows[row][column]]:
            direction = ("URDL".index(facing) + turns) % 4
            (down, across), bit = _STEPS[direction], 1 << direction
            y, x = row, column
            while 0 <= y < len(rows) and 0 <= x < len(rows[y]):
                if rows[y][x] == "6" or crossed[y][x] & bit:  # a ray that joins another sees nothing new
                    break
                crossed[y][x] |= bit
                y, x = y + down, x + across
    return sum(cell == "0" and not crossed[y][x] for y, row in enumerate(rows) for x, cell in enumerate(row))


def reward(completions: Sequence[Any], reward_model: Sequence[Mapping[str, str]], **_: object) -> list[float]:
    """Score a batch for TRL, whose completions are texts or lists of messages."""
    return _rewards(completions, reward_model, boxed_only=False)


def boxed_reward(completions: Sequence[Any], reward_model: Sequence[Mapping[str, str]], **_: object) -> list[float]:
    """Score as `reward` does, but take a result only from a box."""
    return _rewards(completions, reward_model, boxed_only=True)


def _rewards(completions: Sequence[Any], reward_model: Sequence[Mapping[str, str]], boxed_only: bool) -> list[float]:
    outputs = map(_output_of, completions)
    return [compute_score("", output, reward_model[i]["ground_truth"], boxed_only=boxed_only) for i, output in enumerate(outputs)]


def _output_of(completion: str | Sequence[Mapping[str, Any]] | None) -> str:
    """Return the text of the model's last message. A tool's messages, and parts that are not text, are not its reply."""
    if isinstance(completion, str):
        return completion
    own = [message for message in completion or [] if message.get("role", "assistant") == "assistant"]
    content = own[-1].get("content") if own else None
    if isinstance(content, str):
        return content
    return "".join(part.get("text") or "" for part in content or [] if part.get("type") in ("text", "output_text"))


def boxed_solution(doc: Mapping[str, Any]) -> str:
    """Answer a few-shot example of lm-evaluation-harness as its question asks."""
    return "\\boxed{" + str(doc["solution"]) + "}"


def process_results(doc: Mapping[str, Any], results: Sequence[str]) -> dict[str, float]:
    """Score one row for lm-evaluation-harness."""
    return {"acc": compute_score(doc["data_source"], results[0], doc["reward_model"]["ground_truth"])}


def load_splits(data_files: Mapping[str, str], **_: object) -> Any:
    """Load the data beside this file for lm-evaluation-harness, which would look in its working folder."""
    folder = Path(__file__).resolve().parent
    # `datasets` takes each path for a pattern.
    files = {split: sorted(glob.escape(str(path)) for path in folder.glob(pattern)) for split, pattern in data_files.items()}
    return importlib.import_module("datasets").load_dataset("parquet", data_files=files)
