# shellcheck shell=bash
# Bash completion for contentd and contentctl. The words come from their --help.

_contentd_complete() {
  local program=$1 current=$2 command='' words word
  words=$("$program" --help | sed -n '/^Subcommands:/,/^$/s/^  \([a-z]\+\) .*/\1/p')
  for word in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
    if [[ -z $command ]] && grep -qxF -- "$word" <<<"$words"; then command=$word; fi
  done
  if [[ $current == -* ]]; then
    words=$({ "$program" --help && "$program" ${command:+"$command"} --help; } |
      sed -n 's/^  \(-.,\)\?\(--[a-z0-9-]\+\).*/\2/p' | sort -u)
  elif [[ $3 == --role ]]; then
    words='read cook edit'
  elif [[ $3 == --profile ]]; then
    words='desktop mobile raw'
  elif [[ $3 == token ]]; then
    words='create list revoke'
  elif [[ $3 == new ]]; then
    words='scene prototype material texture sprites'
  elif [[ -n $command || $3 =~ ^--(project|from)$ ]]; then
    words=''
  fi
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
}

complete -o default -F _contentd_complete contentd contentctl
