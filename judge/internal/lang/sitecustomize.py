# The hook of Python's snapshot: see sandbox.Snapshot. Python imports it as the last step of
# its start-up, and goes on to run the program by itself once it returns. By then the hook
# has taken itself out of the path, the modules and the environment.
import os
import sys

MARK, MORE_ARGS = "cairn-snapshot", 63
# After so many seconds, freeing the program's objects may take time that should count.
SHORT_RUN = 0.02


def hide() -> "ImportError | None":
    """Imports the installation's own sitecustomize, and returns the error if it has none."""
    here = os.path.dirname(__file__)
    sys.path.remove(here)
    for path in list(sys.path_importer_cache):
        if os.path.abspath(path) == here:
            del sys.path_importer_cache[path]
    del os.environ["PYTHONPATH"], sys.modules[__name__]
    try:
        __import__(__name__)
    except ImportError as error:
        return error
    return None


def arrange_quick_exit() -> None:
    """Spares a short run the freeing of all Python's objects, which in a copy of a snapshot
    takes several times as long as the rest. It is left out only where that cannot show."""
    import atexit
    import gc
    import time
    from _thread import _count as other_threads
    from _weakref import CallableProxyType, ProxyType, ref

    main, streams, script = vars(sys.modules["__main__"]), (sys.stdout, sys.stderr), []

    def note_script(frame: "types.FrameType", *_: object) -> None:
        if frame.f_globals is main:
            sys.settrace(None)
            script.append(frame)

    def last_step(frame: "types.FrameType") -> int:
        return frame.f_code.co_code[frame.f_lasti]

    def ran_to_its_end() -> bool:
        # An exit status cannot be read from here. It is 0 if the script stopped as the trial did.
        return bool(script) and last_step(script.pop()) == returns

    def changed_nothing() -> bool:
        return (len(sys.modules) == modules and atexit._ncallbacks() == callbacks and not other_threads()
                and sys.stdout is streams[0] and sys.stderr is streams[1])

    def acts_when_freed(thing: object) -> bool:
        kind = type(thing)
        if issubclass(kind, ref):  # an abstract class's cache only forgets
            return thing.__callback__ is not None and getattr(thing.__callback__, "__name__", "") != "_destroy"
        if kind is ProxyType or kind is CallableProxyType:
            return True
        return any("__del__" in vars(base) for base in (thing if issubclass(kind, type) else kind).__mro__)

    def may_leave() -> bool:
        if not ran_to_its_end() or time.process_time() > SHORT_RUN or not changed_nothing():
            return False
        made = [thing for thing in gc.get_objects() if id(type(thing)) not in inert]
        if any(map(acts_when_freed, made)):
            return False
        for stream in streams:
            stream.flush()
        return True

    def leave() -> None:
        try:
            quick = may_leave()
        except BaseException:
            quick = False
        if quick:
            atexit.unregister(leave)
            atexit._run_exitfuncs()  # the start-up's own
            os._exit(0)
        gc.unfreeze()

    trial = {"sys": sys}
    exec("frame = sys._getframe()", trial)
    returns = last_step(trial.pop("frame"))
    inert = set(map(id, (list, tuple, dict, set, type(leave), type(leave.__closure__[0]))))
    atexit.register(leave)
    del sys.modules["gc"]  # so that its import shows as a change
    modules, callbacks = len(sys.modules), atexit._ncallbacks()
    gc.freeze()  # from now on, get_objects lists only the program's
    sys.settrace(note_script)


def start() -> None:
    missing = hide()
    for name in os.environ.pop("CAIRN_IMPORTS").split():
        __import__(name)
    if "numpy" in sys.modules or sys.implementation.name != "cpython":
        os._exit(1)  # copies would share its random numbers, or the rest may not hold
    if (3, 8) <= sys.version_info < (3, 16) and not sys.gettrace():  # those that it has been tried with
        arrange_quick_exit()

    os.symlink(MARK, MARK)

    if "random" in sys.modules:
        sys.modules["random"].seed()
    more = [os.fsdecode(arg) for arg in os.read(MORE_ARGS, os.fstat(MORE_ARGS).st_size).split(b"\0")[:-1]]
    os.close(MORE_ARGS)
    sys.argv += more
    getattr(sys, "orig_argv", []).extend(more)
    if missing:
        raise missing


start()
