# Lists in out/lacks what the given sources name and this Python does not have. It imports
# the libraries that they import, and runs nothing of theirs. Only the difference between
# two Pythons' lists has a meaning: most of a program's own names are in both.
import sys

del sys.path[0]  # the program's own modules are there
import ast, builtins, importlib, os

MISSING = object()
GUARDS = {"ImportError", "ModuleNotFoundError", "AttributeError"}
TYPES = [int, float, complex, str, bytes, bytearray, list, tuple, dict, set, range, memoryview,
         type({}.keys()), type(lambda: 0), BaseException]
lacks = set()


def module(name):
    try:
        return importlib.import_module(name)
    except BaseException:
        lacks.add(name)
        return MISSING


def member(owner, name):
    if owner is MISSING or hasattr(owner, name):
        return getattr(owner, name, MISSING)
    if isinstance(owner, type(sys)):
        return module(owner.__name__ + "." + name)
    return MISSING


def attempt(example):
    try:
        eval(example)
    except Exception:
        lacks.add(example.replace(" ", ""))


def unguarded(tree):
    """Yields the nodes, but for those whose absence the program provides for."""
    waiting = [tree]
    while waiting:
        node = waiting.pop()
        yield node
        caught = {part.id for handler in getattr(node, "handlers", []) if handler.type
                  for part in ast.walk(handler.type) if isinstance(part, ast.Name)}
        waiting.extend(node.finalbody if caught & GUARDS else ast.iter_child_nodes(node))


def own_names(trees):
    """Returns the names that the program defines, or looks for before it uses them."""
    names = set()
    for node in (node for tree in trees for node in ast.walk(tree)):
        if isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)):
            names.add(node.name)
        elif isinstance(node, ast.arg):
            names.add(node.arg)
        elif isinstance(getattr(node, "ctx", None), ast.Store):
            names.add(last_name(node))
        elif isinstance(node, ast.Call) and last_name(node.func) in ("hasattr", "namedtuple"):
            for part in ast.walk(node):
                if isinstance(part, ast.Constant):
                    names.update(str(part.value).replace(",", " ").split())
    return names


def last_name(node):
    return getattr(node, "attr", None) or getattr(node, "id", None)


def resolve(node, scope):
    """Returns what a name such as math.lcm stands for."""
    if isinstance(node, ast.Attribute):
        return member(resolve(node.value, scope), node.attr)
    return scope.get(node.id, MISSING) if isinstance(node, ast.Name) else MISSING


def imported(nodes):
    scope = {}
    for node in nodes:
        if isinstance(node, ast.Import):
            for alias in node.names:
                name = alias.name if alias.asname else alias.name.split(".")[0]
                module(alias.name)
                scope[alias.asname or name] = module(name)
        elif isinstance(node, ast.ImportFrom) and node.level == 0:
            owner = module(node.module)
            for alias in node.names:
                if alias.name == "*":
                    scope.update(getattr(owner, "__dict__", {}))
                else:
                    scope[alias.asname or alias.name] = member(owner, alias.name)
    return scope


def check_call(call, function):
    name, keywords = last_name(call.func), {keyword.arg for keyword in call.keywords} - {None}
    given = len(call.args) + len(call.keywords)
    if function is zip and "strict" in keywords:
        attempt("zip(strict=True)")
    elif name in ("to_bytes", "from_bytes") and given < 2:
        attempt("(1).to_bytes(1)")
    elif keywords and hasattr(function, "__code__") and not function.__code__.co_flags & 8:  # 8 is **keywords
        lacks.update(name + ":" + keyword for keyword in keywords - set(function.__code__.co_varnames))


def has_union(node):
    """Reports whether a type is written like int | None."""
    parts = ast.walk(node) if node else []
    return any(isinstance(part, ast.BinOp) and isinstance(part.op, ast.BitOr) for part in parts)


def methods_within(scope):
    """What a method is called on is not known, so any public class within reach may have it."""
    spaces = [scope] + [vars(owner) for owner in scope.values() if isinstance(owner, type(sys))]
    public = [value for space in spaces for name, value in space.items() if not name.startswith("_")]
    classes = TYPES + [value for value in public if isinstance(value, type)]
    return {name for owner in classes for name in dir(owner) if callable(getattr(owner, name, None))}


def check(tree, own):
    nodes = list(unguarded(tree))
    scope = {name: value for name, value in vars(builtins).items() if name not in own}
    scope.update(imported(nodes))
    methods = methods_within(scope)
    evaluates_types = "annotations" not in scope
    for node in nodes:
        if isinstance(node, ast.Name) and node.id not in scope and node.id not in own:
            lacks.add(node.id)
        elif isinstance(node, ast.Attribute) and node.attr not in own:
            if resolve(node, scope) is MISSING and node.attr not in methods:
                lacks.add("." + node.attr)
        elif isinstance(node, ast.Call):
            check_call(node, resolve(node.func, scope))
            if last_name(node.func) in ("isinstance", "issubclass") and any(map(has_union, node.args[1:])):
                attempt("int | None")
        elif isinstance(node, ast.BinOp) and isinstance(node.op, ast.BitOr):
            if any(isinstance(resolve(side, scope), type) for side in (node.left, node.right)) and evaluates_types:
                attempt("int | None")
        if evaluates_types and has_union(getattr(node, "annotation", None) or getattr(node, "returns", None)):
            attempt("int | None")


trees = []
try:
    for path in sys.argv[1:]:
        with open(path, "rb") as file:
            source = file.read()
        compile(source, path, "exec")
        trees.append(ast.parse(source))
except Exception:
    lacks.add("syntax")
own = own_names(trees)
for tree in trees:
    check(tree, own)
with open("out/lacks", "w", encoding="utf-8") as file:
    file.write("\n".join(sorted(lacks)))
os._exit(0)  # whatever a library has started
