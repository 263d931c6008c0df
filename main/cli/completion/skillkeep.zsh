#compdef skillkeep
_skillkeep() {
  local -a lines offers
  local line name
  lines=("${(@f)$(skillkeep __complete -- "${(@Q)words[2,CURRENT]}" 2>/dev/null)}")
  case $lines[1] in
    files) _files ;;
    folders) _files -/ ;;
    *)
      for line in "${(@)lines[2,-1]}"; do
        name=${${${line%%$'\t'*}//\\/\\\\}//:/\\:}
        [[ $line == *$'\t'* ]] && name+=:${line#*$'\t'}
        offers+=("$name")
      done
      _describe skillkeep offers
      ;;
  esac
}
if [[ $funcstack[1] == _skillkeep ]]; then _skillkeep "$@"; else compdef _skillkeep skillkeep; fi
