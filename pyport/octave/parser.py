"""Parse the tokens of one Octave statement. No packaged parser reads Octave's dialect."""

import re
from dataclasses import replace

from pyport.core.errors import PyportError
from pyport.core.statements import Node, Span
from pyport.octave import tree
from pyport.octave.tokens import HEADERS, Token

MAX_DEPTH = 40

_LEVELS = ["||", "&&", "|", "&", "< <= == != >= >", ":", "+ -", "* / \\ .* ./ .\\"]
_LEVEL = {sign: level for level, signs in enumerate(_LEVELS) for sign in signs.split()}
_SPELLING = {"~=": "!=", "~": "!", "**": "^", ".**": ".^", ".+": "+", ".-": "-"}
_ASSIGNS = re.compile(r"(\.?(\*\*|[-+*/\\^])|[|&])?=")
_ESCAPE = re.compile(r"\\([0-7]{1,3}|x[0-9a-fA-F]{1,2}|.)", re.DOTALL)
_ESCAPES = dict(zip("abfnrtv", "\a\b\f\n\r\t\v", strict=True)) | {"\n": ""}
_WORD = re.compile(r"""'([^']*)'|"([^"]*)"|(\S+)""")


class ParseError(PyportError):
    def __init__(self, line: int, problem: str) -> None:
        super().__init__(line, problem)
        self.line, self.problem = line, problem

    def __str__(self) -> str:
        return f"line {self.line}: {self.problem}"


def too_deep(line: int) -> ParseError:
    return ParseError(line, f"this is nested more than {MAX_DEPTH} deep; split it into steps")


def unescape(text: str) -> str:
    """Undo backslash escapes, as double quotes and `printf` do."""

    def character(match: re.Match[str]) -> str:
        code = match[1]
        if code[0] in "01234567":
            return chr(int(code, 8))
        return chr(int(code[1:], 16)) if code[1:] else _ESCAPES.get(code, code)

    return _ESCAPE.sub(character, text)


def joined(first: Span, last: Span) -> Span:
    return Span(first.line, last.last_line, first.start, last.end)


class Parser:
    def __init__(self, tokens: list[Token]) -> None:
        self.tokens = [*tokens, Token("end", "", tokens[-1].span, 0)]
        self.at = 0
        self.depth = 0
        self.in_list = False  # where a space can separate elements

    def statement(self, shown: bool) -> Node:
        first = self.next
        node = self._keyword() if first.kind == "keyword" else self._simple(shown)
        if self.next.kind != "end":
            raise self._unexpected()
        return replace(node, span=self._since(first))

    def _simple(self, shown: bool) -> Node:
        first, second = self.tokens[:2]
        if second.kind == "words":
            self.at = 2
            found = _WORD.findall(second.text.replace("...\n", " "))
            words = tuple(tree.Text(second.span, "".join(word)) for word in found)
            call = tree.Index(self._since(first), tree.Name(first.span, first.text), words)
            return tree.Evaluate(call.span, call, shown)
        value = self._expression()
        if isinstance(value, tree.Assign):
            return replace(value, shown=shown)
        return tree.Evaluate(value.span, value, shown)

    def _keyword(self) -> Node:
        first = self._take()
        word, span = first.text, first.span
        if word == "function":
            return self._function()
        if word in ("for", "parfor"):
            bracketed = self._skip("(")
            loop = self._expression()
            if not isinstance(loop, tree.Assign):
                raise self._unexpected()
            if bracketed:
                self._items(")")  # parfor may say how many workers it wants
            target = tree.Matrix(span, (loop.targets,)) if loop.targets[1:] else loop.targets[0]
            return tree.For(span, target, loop.value)
        if word in ("break", "continue", "return"):
            return tree.Jump(span, word)
        if word in ("global", "persistent"):
            variables = []
            while self.next.kind != "end":
                variables.append(self._expression())
            return tree.Declare(span, word, tuple(variables))
        has_value = word in HEADERS or self.next.kind != "end"
        return tree.Clause(span, word, self._expression() if has_value else None)

    def _function(self) -> Node:
        header = self._expression()
        outputs: tuple[Node, ...] = ()
        if isinstance(header, tree.Assign):
            outputs, header = header.targets, header.value
        given = header.arguments if isinstance(header, tree.Index) else ()
        name = self._dotted(header.base if isinstance(header, tree.Index) else header)
        defaults = tuple(p for p in given if isinstance(p, tree.Assign))
        return tree.Function(header.span, name, self._names(given), self._names(outputs), defaults)

    def _names(self, nodes: tuple[Node, ...]) -> tuple[str, ...]:
        named = (node.targets[0] if isinstance(node, tree.Assign) else node for node in nodes)
        return tuple("~" if isinstance(n, tree.Mark) else self._dotted(n) for n in named)

    def _dotted(self, node: Node) -> str:
        if isinstance(node, tree.Field) and isinstance(node.name, str):
            return f"{self._dotted(node.base)}.{node.name}"
        if not isinstance(node, tree.Name):
            raise ParseError(node.span.line, "a name is needed here")
        return node.name

    def _expression(self) -> Node:
        first = self.next
        left = self._binary(0)
        if self.next.kind != "sign" or not _ASSIGNS.fullmatch(self.next.text):
            return left
        operator = self._take().text[:-1]
        targets = sum(left.rows, ()) if isinstance(left, tree.Matrix) else (left,)
        value = self._inner(self.in_list)
        return tree.Assign(self._since(first), targets, _SPELLING.get(operator, operator), value)

    def _inner(self, in_list: bool) -> Node:
        """An expression inside another."""
        outer, self.in_list = (self.depth, self.in_list), in_list
        self._deepen()
        node = self._expression()
        self.depth, self.in_list = outer
        return node

    def _binary(self, lowest: int) -> Node:
        first = self.next
        left = self._unary()
        while _LEVEL.get(self.sign, -1) >= lowest and not self._starts_element():
            sign = self.sign
            self._take()
            right = self._binary(_LEVEL[sign] + 1)
            if sign != ":":
                left = tree.Binary(self._since(first), sign, left, right)
            elif self._skip(":"):
                last = self._binary(_LEVEL[sign] + 1)
                left = tree.Range(self._since(first), left, right, last)
            else:
                left = tree.Range(self._since(first), left, None, right)
        return left

    def _unary(self, is_exponent: bool = False) -> Node:
        first, sign = self.next, self.sign
        if sign in ("!", ":") and self.tokens[self.at + 1].text in (",", ")", "]", "}"):
            return tree.Mark(self._take().span, sign.replace("!", "~"))
        if sign not in ("-", "+", "!", "++", "--"):
            return self._postfix(is_exponent)
        self._take()
        self._deepen()
        operand = self._unary(is_exponent)
        self.depth -= 1
        if sign in ("++", "--"):
            return self._step(first, sign, operand)
        return tree.Unary(self._since(first), sign, operand)

    def _step(self, first: Token, sign: str, operand: Node) -> Node:
        if not tree.root(operand):
            return tree.Unary(self._since(first), "+", operand)
        return tree.Assign(self._since(first), (operand,), sign[0], tree.Number(first.span, "1"))

    def _postfix(self, is_exponent: bool) -> Node:
        first, depth = self.next, self.depth
        node = self._primary()
        while not self._starts_element():
            sign = self.sign
            if sign in ("(", "{"):
                self._take()
                arguments = self._items(")" if sign == "(" else "}")
                node = tree.Index(self._since(first), node, arguments, sign == "{")
            elif sign == ".":
                self._take()
                name = self._primary() if self.sign == "(" else self._name()
                node = tree.Field(self._since(first), node, name)
            elif sign in ("'", ".'") and not is_exponent:
                self._take()
                node = tree.Unary(self._since(first), sign, node)
            elif sign in ("^", ".^") and not is_exponent:
                self._take()
                exponent = self._unary(is_exponent=True)
                node = tree.Binary(self._since(first), sign, node, exponent)
            elif sign in ("++", "--") and tree.root(node):
                self._take()
                node = self._step(first, sign, node)
            elif sign in ("++", "--"):  # as in `1--2`
                self.tokens[self.at : self.at + 1] = [self.next._replace(text=sign[0])] * 2
            else:
                break
            self._deepen()
        self.depth = depth
        return node

    def _primary(self) -> Node:
        first = self.next
        if first.kind == "name":
            self._take()
            return (tree.Mark if first.text == "end" else tree.Name)(first.span, first.text)
        if first.kind == "number":
            return tree.Number(self._take().span, first.text)
        if first.kind == "string":
            quote = first.text[0]
            if len(first.text) < 2 or first.text[-1] != quote:
                raise ParseError(first.span.line, "this string is never closed")
            if quote == "'":
                return tree.Text(self._take().span, first.text[1:-1].replace("''", "'"))
            inside = re.sub(r'(\\.)|""', lambda match: match[1] or '"', first.text[1:-1])
            return tree.Text(self._take().span, unescape(inside))
        if self._skip("("):
            inner = self._items(")")
            if len(inner) != 1:
                raise ParseError(first.span.line, "these parentheses must hold one value")
            return inner[0]
        if self._skip("[") or self._skip("{"):
            rows = self._rows("]" if first.text == "[" else "}")
            return tree.Matrix(self._since(first), rows, first.text == "{")
        if self._skip("@"):
            return self._handle(first)
        raise self._unexpected()

    def _handle(self, first: Token) -> Node:
        if not self._skip("("):
            name = self._name()
            while self._skip("."):
                name += "." + self._name()
            return tree.Handle(self._since(first), name)
        parameters = self._names(self._items(")"))
        value = self._inner(in_list=False)
        return tree.Lambda(self._since(first), parameters, value)

    def _items(self, closing: str) -> tuple[Node, ...]:
        """The values up to a closing bracket, with commas between them."""
        items = []
        while not self._skip(closing):
            if not (self._skip(",") or self._skip("\n")):
                items.append(self._inner(in_list=False))
                if self.sign not in (",", "\n", closing):
                    raise self._unexpected()
        return tuple(items)

    def _rows(self, closing: str) -> tuple[tuple[Node, ...], ...]:
        rows: list[list[Node]] = [[]]
        while not self._skip(closing):
            if self._skip(";") or self._skip("\n"):
                rows.append([])
            elif not self._skip(","):
                rows[-1].append(self._inner(in_list=True))
        return tuple(tuple(row) for row in rows if row)

    def _starts_element(self) -> bool:
        """Whether, in a list, the next token begins a new element: `[a -b]`, `[a (b)]`."""
        if not self.in_list or self.tokens[self.at - 1].span.end == self.next.span.start:
            return False
        if self.sign in ("+", "-", "++", "--"):
            return self.next.span.end == self.tokens[self.at + 1].span.start
        return self.sign in ("(", "{")

    @property
    def next(self) -> Token:
        return self.tokens[self.at]

    @property
    def sign(self) -> str:
        token = self.tokens[self.at]
        return _SPELLING.get(token.text, token.text) if token.kind in ("sign", "parameters") else ""

    def _take(self) -> Token:
        self.at += 1
        return self.tokens[self.at - 1]

    def _skip(self, sign: str) -> bool:
        found = self.sign == sign
        self.at += found
        return found

    def _name(self) -> str:
        if self.next.kind != "name":
            raise self._unexpected()
        return self._take().text

    def _since(self, first: Token) -> Span:
        return joined(first.span, self.tokens[self.at - 1].span)

    def _deepen(self) -> None:
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise too_deep(self.next.span.line)

    def _unexpected(self) -> ParseError:
        if self.next.kind == "end":
            return ParseError(self.tokens[0].span.line, "this statement is not finished")
        return ParseError(self.next.span.line, f"{self.next.text!r} is not expected here")
