# shellcheck shell=bash
# bash completion for pg-calibrate(1)

_pg_calibrate() {
	local current=${COMP_WORDS[COMP_CWORD]} option=${COMP_WORDS[COMP_CWORD - 1]} words='' kind=-d

	# bash splits --name=value into three words.
	if [[ $current == = ]]; then
		current=
	elif [[ $option == = ]]; then
		option=${COMP_WORDS[COMP_CWORD - 2]}
	fi

	case $option in
	-f | --format) words='conf text json sql yaml html csv' ;;
	--workload) words='oltp mixed analytics' ;;
	--engine) words='io_uring aio' ;;
	--pg-version) words='14 15 16 17 18 19' ;;
	--pattern) words='randread randwrite randrw read write' ;;
	--block-size) words='1k 2k 4k 8k 16k 32k' ;;
	--write-hint) words='none short extreme' ;;
	--fail-on) words=$("${COMP_WORDS[0]}" --fail-on=- 2>&1 | sed -n 's/.*Choose from //p' | tr -d ,.) ;;
	-o | --output | --save | --load | --compare) kind=-f ;;
	-t | --time | --size | --data-size | --max-* | --depth | --jobs) return ;;
	*) [[ $current != -* ]] || words=$("${COMP_WORDS[0]}" --help | grep -o -- '--[a-z-]\+=\?' | sort -u) ;;
	esac

	if [[ $words ]]; then
		mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
		[[ ${COMPREPLY[0]} != *= ]] || compopt -o nospace 2>/dev/null
	else
		mapfile -t COMPREPLY < <(compgen "$kind" -- "$current")
		compopt -o filenames 2>/dev/null
	fi
	return 0
}

complete -F _pg_calibrate pg-calibrate
