# Completes alcove's commands and flags in fish, by asking alcove.
function __alcove_offers
    set -l words (commandline --current-process --tokenize --cut-at-cursor)
    set -l partial (commandline --current-token --cut-at-cursor)
    set -l program (string replace --regex '^~' $HOME -- $words[1])
    command -q $program; and $program __complete $words[2..] "$partial" 2>/dev/null
end

complete --command alcove --no-files --arguments '(__alcove_offers | string match --invert :files)'
complete --command alcove --force-files --condition 'contains -- :files (__alcove_offers)'
