# Shared by the scripts beside it. Set PYTHON to choose the interpreter.
export PIP_DISABLE_PIP_VERSION_CHECK=1

make_venv() {
    [ -x "$1/bin/python" ] && return
    for python in ${PYTHON:-python3.11 python3 python}; do
        if "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
            "$python" -m venv "$1"
            return
        fi
    done
    echo "MindDial needs Python 3.11 or newer. Install it, or name it in PYTHON." >&2
    exit 1
}
