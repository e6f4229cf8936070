# shellcheck shell=bash
# Completion for bash. The program itself says what fits: see src/app/completion.h.

_z486xl() {
    # shellcheck disable=SC2034 # _init_completion sets them all
    local cur prev words cword split first='' word
    _init_completion -s || return
    if ((cword > 1)); then
        first=${words[1]}
    elif [[ $split != true ]]; then
        prev=''
    fi
    while IFS=$'\t' read -r word _; do
        case $word in
        :files) _filedir ;;
        :folders) _filedir -d ;;
        *) COMPREPLY+=("$word") ;;
        esac
    done < <("${1/#\~\//$HOME/}" --complete "$first" "$prev" "$cur" 2>/dev/null)
    if [[ ${COMPREPLY[0]-} == *= ]]; then
        compopt -o nospace 2>/dev/null
    fi
    return 0
}

complete -F _z486xl z486xl
