# Completes alcove's commands and flags in bash, by asking alcove.
_alcove() {
	local words line
	# COMP_WORDS is also split at = and :, so the line is split afresh. The dot keeps a last word that is empty.
	# shellcheck disable=SC2162 # a backslash keeps a space within its word
	read -a words <<<"${COMP_LINE:0:COMP_POINT}."
	line=${words[${#words[@]} - 1]}
	words[${#words[@]} - 1]=${line%.}
	COMPREPLY=()
	while IFS=$'\t' read -r line _; do
		if [[ $line == :files ]]; then
			compopt -o default 2>/dev/null
		else
			COMPREPLY+=("${line#*=}")
		fi
	done < <("${1/#\~/$HOME}" __complete "${words[@]:1}" 2>/dev/null)
}
complete -F _alcove alcove
