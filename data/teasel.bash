# Bash completion for teasel and teasel-cli. It reads their --help, so it lists no options itself.

_teasel_help() {
    LC_ALL=C "$@" --help 2>/dev/null
}

# Prints the words that may follow the option $1, from a line of help such as one of these:
#   --format=npy|png        The results' format
#   --domain=NAME|auto      What the prior is applied to: values, differences (default: auto)
_teasel_values() {
    awk -v option="$1" '
        match($0, "^  (-., )?" option "=[^ ]+") {
            argument = substr($0, RSTART, RLENGTH)
            sub(/.*=/, "", argument)
            n = split(argument, words, "|")
            for (i = 1; i <= n; i++)
                if (words[i] ~ /^[a-z0-9][-.a-z0-9]*$/ || words[i] ~ /^(FILE|DIR)$/)
                    print words[i]
            sub(/ \(default: .*/, "")
            if (match($0, /: [-a-z0-9]+(, [-a-z0-9]+)+$/)) {
                list = substr($0, RSTART + 2)
                gsub(/, /, "\n", list)
                print list
            }
        }'
}

_teasel() {
    local cur prev words cword split
    _init_completion -s || return

    local program=("$1")
    if [[ $1 == *-cli ]]; then
        if ((cword == 1)); then
            local commands=$(_teasel_help "$1" | awk '/^Commands:/, /^$/ { if (/^ /) print $1 }')
            COMPREPLY=($(compgen -W "$commands --help --version" -- "$cur"))
            return
        fi
        program+=("${words[1]}")
    fi

    local help=$(_teasel_help "${program[@]}")
    [[ $prev != -o ]] || prev=--output
    if [[ $prev == --* && $help == *" $prev="* ]]; then
        local values=$(_teasel_values "$prev" <<<"$help")
        case $values in
        *FILE*) _filedir ;;
        *DIR*) _filedir -d ;;
        *) COMPREPLY=($(compgen -W "$values" -- "$cur")) ;;
        esac
    elif [[ $cur == -* ]]; then
        local options=$(sed -nE 's/^  (-., )?(--[-a-z0-9]+).*/\2/p' <<<"$help")
        COMPREPLY=($(compgen -W "$options" -- "$cur"))
    else
        _filedir
    fi
}

complete -F _teasel teasel teasel-cli
