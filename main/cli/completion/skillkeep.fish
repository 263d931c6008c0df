function __skillkeep_complete
    set -l words (commandline -opc)
    set -e words[1]
    set -l typed (commandline -ct)
    set -l lines (skillkeep __complete -- $words "$typed" 2>/dev/null)
    switch "$lines[1]"
        case files
            __fish_complete_path "$typed"
        case folders
            __fish_complete_directories "$typed"
        case words
            set -e lines[1]
            string join \n -- $lines
    end
end
complete -c skillkeep -f -a '(__skillkeep_complete)'
