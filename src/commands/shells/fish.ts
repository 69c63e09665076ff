import type { Table } from './table.js';

const quote = (text: string): string => `'${text.replace(/['\\]/g, '\\$&')}'`;

export function fish(table: Table): string {
  const cases = table.map(([keys, offers]) => {
    const print = offers.length > 0 ? `printf '%s\\n' ${offers.map(quote).join(' ')}` : 'true';
    return `        case ${keys.map(quote).join(' ')}\n            ${print}`;
  });
  return `# Completion for agents-pack. In ~/.config/fish/config.fish: agents-pack completion fish | source

function __agents_pack_table
    switch $argv[1]
${cases.join('\n')}
        case '*'
            return 1
    end
end

function __agents_pack_offers
    set -l words (commandline -opc)[2..]
    set -l current (commandline -ct)
    set -l key agents-pack
    set -l flag
    set -l operand
    test "$words[1]" = help; and set -e words[1]
    for word in $words
        if set -q flag[1]
            set flag
        else if test "$word" = --
            __fish_complete_path "$current"
            return
        else if string match -q -- '-*' $word
            __agents_pack_table "$key $word" >/dev/null; and set flag $word
        else if not set -q operand[1]; and __agents_pack_table "$key $word" >/dev/null
            set key "$key $word"
        else
            set operand $word
        end
    end
    set -q flag[1]; or set flag (string match -r -- '^--[^=]+(?==)|^-' "$current")
    not set -q flag[1]; and set -q operand[1]; and return
    # What stands before the word itself: "--flag=", and the earlier items of a list.
    set -l start (string match -r -- '^(?:--[^=]+=)?(?:.*,)?' "$current")
    for offer in (__agents_pack_table (string join -- ' ' $key $flag))
        switch $offer
            case @files
                printf '%s\\n' "$start"(__fish_complete_path (string replace -- "$start" '' "$current"))
            case @managed @unmanaged
                agents-pack completion --names (string sub -s 2 -- $offer) </dev/null 2>/dev/null
            case '*'
                printf '%s\\n' "$start$offer"
        end
    end
end

complete -c agents-pack -e
complete -c agents-pack -f -a '(__agents_pack_offers)'
`;
}
