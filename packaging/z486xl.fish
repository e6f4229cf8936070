# Completion for fish. The program itself says what fits: see src/app/completion.h.

function __z486xl_complete
    set -l words (commandline -opc)
    set -l partial (commandline -ct)
    set -l first ''
    set -l previous ''
    set -l before ''
    if set -q words[2]
        set first $words[2]
        set previous $words[-1]
    end
    if set -l parts (string match -r -- '^(--[^=]+)=(.*)' "$partial")
        set previous $parts[2]
        set partial $parts[3]
        set before "$previous="
    end
    for line in ($words[1] --complete $first $previous "$partial" 2>/dev/null)
        switch $line
            case :files
                printf '%s\n' "$before"(__fish_complete_path "$partial")
            case :folders
                printf '%s\n' "$before"(__fish_complete_directories "$partial")
            case '*'
                printf '%s\n' "$before$line"
        end
    end
end

complete -c z486xl -f -a '(__z486xl_complete)'
