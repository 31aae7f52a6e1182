% Strings, with no background: the name of a file in capitals, without its folder and its ending.

pos(label("/mail/sent/notes.txt","NOTES")).
pos(label("/tmp/a.pl","A")).
pos(label("/usr/share/doc/guide.html","GUIDE")).
pos(label("/data/sales.csv","SALES")).
pos(label("/var/log/app/errors.log","ERRORS")).
pos(label("/etc/hosts.conf","HOSTS")).
pos(label("/srv/www/img/logo.png","LOGO")).
