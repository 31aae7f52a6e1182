% The last words of most kinds are in no example.
tag(the,det). tag(a,det). tag(every,det).
tag(old,adj). tag(small,adj). tag(green,adj). tag(hungry,adj). tag(quiet,adj).
tag(cook,noun). tag(goat,noun). tag(child,noun). tag(baker,noun). tag(ladder,noun).
tag(spoon,noun). tag(apple,noun). tag(garden,noun). tag(boat,noun). tag(miller,noun).
tag(kettle,noun).
tag(ada,name). tag(bruno,name). tag(clara,name).
tag(sees,verb). tag(finds,verb). tag(chases,verb). tag(paints,verb). tag(sleeps,verb).
tag(waits,verb). tag(follows,verb).
tag(of,prep). tag(with,prep). tag(near,prep).
