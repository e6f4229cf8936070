#compdef z486xl
# Completion for zsh. The program itself says what fits: see src/app/completion.h.

local first previous line word ret=1
local -a whole unfinished
if ((CURRENT > 2)); then
    first=$words[2]
    previous=$words[CURRENT-1]
fi
if [[ $PREFIX == --*=* ]]; then
    previous=${PREFIX%%=*}
    compset -P 1 '*='
fi
for line in ${(f)"$(${~words[1]} --complete "$first" "$previous" "$PREFIX" 2>/dev/null)"}; do
    word=${line%%$'\t'*}
    case $word in
    :files) _files && ret=0 ;;
    :folders) _files -/ && ret=0 ;;
    *=) unfinished+=("${line/$'\t'/:}") ;;
    *) whole+=("${${line%$'\t'}/$'\t'/:}") ;;
    esac
done
_describe word whole -- unfinished -S '' && ret=0
return ret
