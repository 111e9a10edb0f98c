# Completion for hilo in bash. Commands, options and their choices all come from --help.

_hilo() {
    local hilo=$1 word=$2 previous=$3 command=run choices
    local commands
    commands=$("$hilo" --help | sed -n 's/^  \([a-z]*\)   *[A-Z].*/\1/p')
    if grep -qxF -e "${COMP_WORDS[1]}" <<< "$commands" && ((COMP_CWORD > 1)); then
        command=${COMP_WORDS[1]}
    fi

    if [[ $word == -* ]]; then
        choices=$("$hilo" "$command" --help | sed -n 's/^  \(-., \)\?\(--\?[a-z0-9_-]*\).*/\2/p')
    elif ((COMP_CWORD == 1)); then
        choices=$commands
    elif [[ $previous =~ ^--[a-z0-9-]+$ ]]; then
        choices=$("$hilo" "$command" --help |
            sed -n "s/^  $previous \([a-z0-9-]*|[^ ]*\).*/\1/p" | tr '|' ' ')
    fi
    mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}

complete -o default -F _hilo hilo
