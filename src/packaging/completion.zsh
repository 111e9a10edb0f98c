#compdef hilo
# Completion for hilo in zsh. Commands and options come from --help.

local hilo=$words[1] command=run
local -a names options_of_command
names=(${(f)"$($hilo --help | sed -n 's/^  \([a-z]*\)   *\([A-Z].*\)/\1:\2/p')"})
if (( CURRENT > 2 && ${names[(I)${(b)words[2]}:*]} )); then
    command=$words[2]
fi

if [[ $PREFIX == -* ]]; then
    options_of_command=(${(f)"$($hilo $command --help |
        sed -n 's/^  \(-., \)\?\(--\?[a-z0-9_-]*\).*/\2/p')"})
    compadd -a options_of_command
else
    (( CURRENT == 2 )) && _describe command names
    _files
fi
