sentence([clara,follows,the,quiet,miller]).
sentence([the,kettle,of,ada,waits,near,a,boat]).
