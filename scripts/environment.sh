# Sourced by the scripts beside it. `teliti_environment [EXTRA...]` sets up this checkout's Python
# environment in the cache, with those extras of pyproject.toml, and puts it first on PATH.
# It sets $teliti_root (the checkout) and $teliti_venv.

teliti_root=$(cd -- "$(dirname -- "${BASH_SOURCE[0]}")/.." && pwd -P)

teliti_environment() {
    local cache=${TELITI_CACHE:-} checksum extra ready=yes
    if [[ -z $cache ]]; then
        [[ $OSTYPE == darwin* ]] && cache=~/Library/Caches || cache=~/.cache
        [[ ${XDG_CACHE_HOME:-} == /* ]] && cache=$XDG_CACHE_HOME
        cache=$cache/teliti
    fi
    [[ $cache == "~/"* ]] && cache=~/${cache#"~/"}
    [[ $cache == /* ]] || cache=$PWD/$cache
    export TELITI_CACHE=$cache

    checksum=$(cksum <<<"$teliti_root")
    teliti_venv=$cache/python/${checksum%% *}

    # Bytecode goes to the cache: the checkout stays clean, and no start pays for compiling twice.
    export PYTHONPYCACHEPREFIX=$cache/python/bytecode
    unset PYTHONDONTWRITEBYTECODE

    for extra in base "$@"; do
        cmp -s "$teliti_root/pyproject.toml" "$teliti_venv/installed/$extra" || ready=
    done
    if [[ -z $ready || ! -x $teliti_venv/bin/python || ! -s $teliti_venv/bin/teliti ]]; then
        teliti_bootstrap "$@" || exit
    fi
    export PATH=$teliti_venv/bin:$PATH
}

teliti_bootstrap() {
    local python
    for python in "${TELITI_PYTHON:-python3}" python3.13 python3.12 python3.11; do
        if "$python" -c 'import sys; sys.exit(not (3, 11) <= sys.version_info < (3, 14))' 2>/dev/null; then
            # In the background, because only `wait` lets a signal to this shell through to the installer.
            "$python" "$teliti_root/scripts/bootstrap.py" "$teliti_venv" "$@" &
            trap "kill $! 2>/dev/null; wait $!; exit 130" INT TERM
            wait $! || return
            trap - INT TERM
            return
        fi
        [[ -n ${TELITI_PYTHON:-} ]] && break
    done
    echo "Teliti needs Python 3.11, 3.12 or 3.13: install one, or name it in TELITI_PYTHON." >&2
    return 2
}
