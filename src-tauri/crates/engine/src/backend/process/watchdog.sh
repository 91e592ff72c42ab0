trap '' HUP INT TERM
mark=$1
read -r group
read -r _ # returns when the router closes the pipe, or dies
marked() {
    if [ ! -d /proc/self ]; then # macOS
        ps -axEww -o pid= -o command= | while read -r pid words; do
            case $words in *"=$mark"*) echo "$pid" ;; esac
        done
        return
    fi
    for file in $(grep -lsF "$mark" /proc/[0-9]*/environ); do
        file=${file%/environ}
        echo "${file#/proc/}"
    done
}
signal() {
    reached=1
    for target in $targets; do kill -s "$1" -- "$target" && reached=0; done
    return $reached
}
await() {
    tenths=$1
    while [ "$tenths" -gt 0 ] && signal 0; do
        sleep 0.1
        tenths=$((tenths - 1))
    done
}
targets=$group
await 10 # its input is closed, which asks it to exit
targets="${group:+-$group} $(marked)"
signal TERM || exit 0
await 20
targets="${group:+-$group} $(marked)"
signal KILL
