"""Boards as people type them: text or sequences in, two bitboards out.

Reading has two steps. The layout is cut into one token a cell, and then the tokens are read
as marks. A form with two possible meanings is refused, never guessed.
"""

import re
import unicodedata
from collections.abc import Sequence
from numbers import Integral, Real

LETTERS = {"x": "X", "o": "O"} | dict.fromkeys(["", ".", "_", "-", "b", "e", "none", "null"], ".")
NUMBERS = {"1": "X", "-1": "O", "2": "O", "0": "."}
SEPARATORS = "/;|,\t"  # from the likeliest between rows to the likeliest between cells

# What word processors, other keyboards and box drawings put in place of the plain character.
LOOKALIKES = str.maketrans(
    dict.fromkeys("×✕✗❌хХ", "x")
    | dict.fromkeys("○◯⭕оО", "o")
    | dict.fromkeys("·•", ".")
    | dict.fromkeys("–−", "-")
    | dict.fromkeys("│┃║", "|")
    | dict.fromkeys("─━═┌┬┐├┼┤└┴┘╋╔╦╗╠╬╣╚╩╝", "=")
    | dict.fromkeys("\ufeff\u200b\ufe0f", "")
)
TOKEN = re.compile(r"none|null|-1|\S")
BARE_SPACE = re.compile(rf"(?<![\s{SEPARATORS}]) +(?![\s{SEPARATORS}])")
RULE = re.compile(r"[\s|:]*[-=+_][-=+_\s|:]*")
UCI_LABEL = re.compile(r"[,;\t]\s*['\"]?(positive|negative|true|false)['\"]?(?=[\s)\]]*$)")
TRIPLE = re.compile(r"(?:state)?[(\[]?(?:x=)?(\d{1,110}),(?:o=)?(\d{1,110}),(?:turn=)?([xo])[)\]]?")


def write(x: int, o: int, rows: int, cols: int) -> str:
    """Two bitboards as text, with "/" between the rows."""
    marks = "".join("X" if x >> i & 1 else "O" if o >> i & 1 else "." for i in range(rows * cols))
    return "/".join(marks[row * cols : (row + 1) * cols] for row in range(rows))


def read(board: object, rows: int, cols: int) -> tuple[int, int, str | None]:
    """X's bitboard, O's bitboard, and the turn if the board states one."""
    if hasattr(board, "tolist"):
        board = board.tolist()
    if isinstance(board, bytes | bytearray) or not isinstance(board, Sequence):
        raise TypeError(f'a board is text like "OX./..X/O.." or a list of marks, not {board!r:.40}')
    limit = 1000 + 50 * rows * cols
    if len(board) > limit:
        raise ValueError(f"too long to be a board: {len(board):,} long, and the limit is {limit:,}")

    if isinstance(board, str):
        text = _plain(board)
        if triple := TRIPLE.fullmatch(re.sub(r"[\s'\"]", "", text)):
            return int(triple[1]), int(triple[2]), triple[3].upper()
        tokens = _numbered(text, rows * cols) or _cut_any_text(text, rows, cols)
    else:
        match board:
            case [Integral() as x, Integral() as o, "X" | "O" | "x" | "o" as turn]:
                if min(int(x), int(o)) < 0:
                    raise ValueError(f"a bitboard cannot be negative: {board}")
                return int(x), int(o), turn.upper()
        tokens = _cut_sequence(board, rows, cols)
        tokens = _numbered(" ".join(token or "." for token in tokens), rows * cols) or tokens

    marks = _marks(tokens)
    x_bits, o_bits = (sum(1 << i for i, m in enumerate(marks) if m == mark) for mark in "XO")
    return x_bits, o_bits, None


def _plain(text: str) -> str:
    return unicodedata.normalize("NFKC", text).translate(LOOKALIKES).lower()


def _marks(tokens: list[str]) -> list[str]:
    """Each token as "X", "O" or "."."""
    used = set(tokens)
    for token in tokens:
        if token not in LETTERS and token not in NUMBERS:
            raise ValueError(f"{token!r:.20} is not a mark: use X, O, and . for an empty cell")
    if "0" in used and used & LETTERS.keys():
        raise ValueError("a 0 (zero) among letters or blanks could mean O or empty: write O or .")
    if used & {"x", "o"} and used & NUMBERS.keys():
        raise ValueError("the board mixes letters and numbers: use X and O, or 1 and -1")
    if {"-1", "2"} <= used:
        raise ValueError("the board has both -1 and 2: use one of them for O")
    return [LETTERS.get(token) or NUMBERS[token] for token in tokens]


def _fit(grid: list[list[str]], rows: int, cols: int) -> list[str]:
    """The tokens in cell order, given as rows, as one flat row or as one flat column."""
    lengths = [len(row) for row in grid]
    tokens = [token for row in grid for token in row]
    if len(set(lengths)) > 1:
        shown = ", ".join(map(str, lengths[:20]))
        raise ValueError(f"ragged rows of {shown} cells: each needs {cols}, with . for a blank")
    if len(tokens) != rows * cols:
        raise ValueError(
            f"a {rows}×{cols} board has {rows * cols} cells, but this has {len(tokens)}; "
            "write . for each empty cell"
        )
    if lengths[0] not in (cols, 1, rows * cols):
        raise ValueError(f"expected {rows} rows of {cols} cells, not {len(grid)} of {lengths[0]}")
    return tokens


def _cut_sequence(board: Sequence[object], rows: int, cols: int) -> list[str]:
    if len(board) == rows * cols + 1 and UCI_LABEL.search(f",{board[-1]!s:.20}".lower()):
        board = board[:-1]
    items = [item.tolist() if hasattr(item, "tolist") else item for item in board]
    if len(items) == rows * cols and not any(isinstance(item, list | tuple) for item in items):
        return [_token(item) for item in items]
    grid = []
    for item in items:
        if isinstance(item, Sequence) and len(item) > 50 * rows * cols:
            raise ValueError(f"too long to be a row of a board: {len(item):,} long")
        if isinstance(item, str) and len(item) > 1:
            grid.append(_cut_row(_plain(item), cols))
        elif isinstance(item, list | tuple):
            grid.append([_token(cell) for cell in item])
        else:
            grid.append([_token(item)])
    return _fit(grid, rows, cols)


def _token(item: object) -> str:
    if item is None:
        return ""
    if isinstance(item, str):
        return _plain(item).strip()
    if isinstance(item, Real) and not isinstance(item, bool):
        return str(item).removesuffix(".0").replace("-0", "0")
    raise TypeError(f"a cell holds X, O, a blank or a number, not {item!r:.40}")


def _numbered(text: str, cells: int) -> list[str]:
    """The tokens of a board whose blanks show their own numbers, from 0 or from 1; or else none.

    `ttt play` draws a board so, with brackets round the marks of a line.
    """
    if not re.fullmatch(rf"[\dxo\s{SEPARATORS}+=\-\[\](){{}}'\"]*", text):
        return []
    tokens = re.findall(r"\d+|[xo]" if cells > 9 else r"[\dxo]", text)
    offsets = {int(token[:9]) - i for i, token in enumerate(tokens) if token.isdigit()}
    drawn = not offsets and "|" in text and re.search(r"\[ *[xo]\]", text)
    if len(tokens) == cells > 2 and (offsets in ({0}, {1}) or drawn):
        return ["" if token.isdigit() else token for token in tokens]
    return []


def _cut_any_text(text: str, rows: int, cols: int) -> list[str]:
    """Two bars enclose an empty cell if the board can be read so. Otherwise they count as one."""
    text = UCI_LABEL.sub("", text).translate(str.maketrans("(){}", "[][]"))
    try:
        return _cut_text(text, rows, cols)
    except ValueError:
        if "||" not in text:
            raise
        return _cut_text(text.replace("||", "|"), rows, cols)


def _cut_text(text: str, rows: int, cols: int) -> list[str]:
    text = re.sub(r"['\"`]", "", text)
    if "[" in text:  # a list or an array as Python prints it
        text = re.sub(r"(?<=\d)\.0?", "", text)
        grid = [_cut_row(row, cols) for row in re.findall(r"\[([^\[\]]*)\]", text)]
        if not re.fullmatch(r"[\s,\[\]]*", re.sub(r"\[[^\[\]]*\]", "", text)):
            raise ValueError("the board has text outside its brackets, or a bracket left open")
        return _fit(grid, rows, cols)

    lines = _without_rules([line for line in text.splitlines() if line], rows, cols)
    visible = [line for line in lines if line.strip()]
    if len(lines) == 1 or (len(visible) == 1 and len(visible[0].strip()) >= rows * cols):
        return _fit(_cut_line((visible or lines)[0], rows, cols), rows, cols)
    if len(visible) >= rows:
        lines = visible
    elif len(lines) == rows + 1 and text[0] in "\r\n" and lines[-1].isspace():
        lines.pop()  # the indent of the closing triple quote
    if text[:1] in "\r\n" and len(set(map(len, lines))) == 1:
        # Triple-quoted rows of one length: what stands before the last `cols` is the indent.
        indent = "".join(line[:-cols] for line in lines)
        if indent.isspace() and not any(
            sep in line[-cols:] for line in lines for sep in SEPARATORS
        ):
            lines = [line[-cols:] for line in lines]
    return _fit([_cut_row(line, cols) for line in lines], rows, cols)


def _without_rules(lines: list[str], rows: int, cols: int) -> list[str]:
    """Drop the rules of a drawn grid. "---" is a rule only where it cannot be a row."""
    visible = [line for line in lines if line.strip()]
    for count, first_rule in ((2 * rows - 1, 1), (2 * rows + 1, 0)):
        rules = visible[first_rule::2]
        if len(visible) == count != rows * cols and rules and all(map(RULE.fullmatch, rules)):
            return visible[1 - first_rule :: 2]
    if len(visible) < 2:
        return lines
    return [
        line
        for line in lines
        if not RULE.fullmatch(line)
        or (len(re.findall("[-_]", line)) <= cols and "+" not in line and "=" not in line)
    ]


def _cut_line(line: str, rows: int, cols: int) -> list[list[str]]:
    """A whole board written on one line, as rows."""
    used = [sep for sep in SEPARATORS if sep in (line if sep != "\t" else line.strip())]
    flat = _cut_row(line, rows * cols)
    if line.count("\t") == rows * cols - 1 == len(flat) - 1:  # a spreadsheet's row
        return [flat]
    groups = [_cut_row(group, cols) for group in BARE_SPACE.split(line.strip())]
    if len(groups) == rows and all(len(group) == cols and all(group) for group in groups):
        return groups
    if used:
        fewest = min(used, key=lambda sep: (line.count(sep) < rows - 1, line.count(sep)))
        parts = _trim(_trim(line.split(fewest), rows), rows * cols)
        if all(_is_token(part.strip()) for part in parts) and len(parts) != rows:
            return [[part.strip() for part in parts]]
        return [_cut_row(part, cols) for part in parts]
    groups = [TOKEN.findall(group) for group in line.split()]
    return groups if sum(map(len, groups)) == rows * cols else [flat]


def _cut_row(row: str, width: int) -> list[str]:
    """One row's tokens: `width` of them, if the text can be read that way."""
    for sep in SEPARATORS:
        fields = [field.strip() for field in _trim(row.split(sep), width)]
        if sep == "\t" and len(fields) != width:
            break  # tabs that indent or pad
        if len(fields) > 1 and all(map(_is_token, fields)):
            return fields
    tokens = TOKEN.findall(re.sub(f"[{SEPARATORS}]", " ", row))
    if len(tokens) < width and set(row) <= set("xo "):  # spaces as blanks, in a fixed grid
        if len(row) == width:
            return [char.strip() for char in row]
        if len(row) == 2 * width - 1 and row[1::2].isspace():
            return [char.strip() for char in row[::2]]
    return tokens


def _trim(fields: list[str], wanted: int) -> list[str]:
    """Drop the empty fields made by a border on both sides or by a closing separator."""
    blank = [not field.strip() for field in fields]
    if len(fields) == wanted + 2 and blank[0] and blank[-1]:
        return fields[1:-1]
    if len(fields) == wanted + 1 and blank[-1] and not any(blank[:-1]):
        return fields[:-1]
    return fields


def _is_token(field: str) -> bool:
    return not field or TOKEN.fullmatch(field) is not None
