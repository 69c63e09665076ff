// Bash and zsh walk the table with the same function, and differ only in how they hand over the offers.
import type { Table } from './table.js';

const quote = (text: string): string => `'${text.replaceAll("'", `'\\''`)}'`;

function shared(table: Table): string {
  const cases = table.map(([keys, offers]) => {
    const print = offers.length > 0 ? `printf '%s\\n' ${offers.map(quote).join(' ')}` : ':';
    return `    ${keys.map(quote).join(' | ')}) ${print} ;;`;
  });
  return `_agents_pack_table() {
  case $1 in
${cases.join('\n')}
    *) return 1 ;;
  esac
}

# Takes the words up to the cursor, without the program. Prints one offer a line.
_agents_pack_offers() {
  local key=agents-pack flag= operand= offer
  [[ $# -gt 1 && $1 == help ]] && shift
  while [[ $# -gt 1 ]]; do
    if [[ -n $flag ]]; then
      [[ $1 == '=' ]] || flag=
    elif [[ $1 == -- ]]; then
      echo @files
      return
    elif [[ -z $operand || $1 == -* ]] && _agents_pack_table "$key $1" >/dev/null; then
      if [[ $1 == -* ]]; then flag=$1; else key="$key $1"; fi
    elif [[ $1 != -* ]]; then
      operand=$1
    fi
    shift
  done
  [[ -z $flag && $1 == --*=* ]] && flag=\${1%%=*}
  [[ -z $flag && $1 == -* ]] && flag=-
  [[ -z $flag && -n $operand ]] && return
  _agents_pack_table "$key\${flag:+ $flag}" | while IFS= read -r offer; do
    case $offer in
      @managed | @unmanaged) agents-pack completion --names "\${offer#@}" </dev/null 2>/dev/null ;;
      *) printf '%s\\n' "$offer" ;;
    esac
  done
}
`;
}

export function bash(table: Table): string {
  return `# Completion for agents-pack. In ~/.bashrc: eval "$(agents-pack completion bash)"

${shared(table)}
_agents_pack() {
  local current=\${COMP_WORDS[COMP_CWORD]} offer
  local before=("\${COMP_WORDS[@]:1:COMP_CWORD-1}")
  # Bash makes a word of the "=" in --flag=value.
  [[ $current == '=' ]] && current=
  local last=\${current##*,}
  COMPREPLY=()
  while IFS=$'\\t' read -r offer _; do
    if [[ $offer == @files ]]; then
      compopt -o default 2>/dev/null
    elif [[ $offer == "$last"* ]]; then
      COMPREPLY+=("\${current%"$last"}$offer")
    fi
  done <<<"$(_agents_pack_offers "\${before[@]}" "$current")"
  [[ -n \${COMPREPLY[0]} ]] || COMPREPLY=()
}

complete -F _agents_pack agents-pack
`;
}

export function zsh(table: Table): string {
  return `#compdef agents-pack
# Completion for agents-pack. In ~/.zshrc, after compinit: eval "$(agents-pack completion zsh)"

${shared(table)}
_agents_pack() {
  local -a offers
  offers=(\${(f)"$(_agents_pack_offers "\${(@)words[2,CURRENT]}")"})
  compset -P '--[^=]#='
  if [[ $offers[1] == @files ]]; then
    _files
  else
    compset -P '*,'
    offers=("\${(@)offers//:/\\\\:}")
    offers=("\${(@)offers/$'\\t'/:}")
    [[ -n $offers ]] && _describe agents-pack offers
  fi
}

# As a file on $fpath, this script is itself the first call.
if [[ $zsh_eval_context[-1] == loadautofunc ]]; then _agents_pack; fi
compdef _agents_pack agents-pack
`;
}
