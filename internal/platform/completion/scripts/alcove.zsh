#compdef alcove
# Completes alcove's commands and flags in zsh, by asking alcove.
_alcove() {
	local -a offers
	offers=(${(f)"$(${(Q)~words[1]} __complete "${(@Q)words[2,CURRENT-1]}" "$PREFIX" 2>/dev/null)"})
	if [[ $offers[1] == :files ]]; then
		compset -P 1 '--*='
		_files
	else
		offers=("${(@)offers/$'\t'/:}")
		_describe alcove offers
	fi
}

# This file is either found on fpath or sourced.
if [[ $funcstack[1] == _alcove ]]; then _alcove "$@"; else compdef _alcove alcove; fi
