_skillkeep() {
  local kind line
  COMPREPLY=()
  {
    read -r kind
    # Not through compgen -W, which would run a $(command) in a skill's name.
    while IFS= read -r line; do
      printf -v line %q "${line%%$'\t'*}"
      COMPREPLY+=("$line")
    done
  } < <(skillkeep __complete -- "${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null)
  # Bash 3 has no compopt, and offers files whenever there is nothing else.
  case $kind in
    files) ;;
    folders) compopt +o default -o dirnames 2>/dev/null ;;
    *) compopt +o default 2>/dev/null ;;
  esac
}
complete -o default -F _skillkeep skillkeep
