% One recursion inside another: each word of an atom gets a capital.

pos(heading('new york','New York')).
pos(heading('rio de janeiro','Rio De Janeiro')).
pos(heading('cape town','Cape Town')).
pos(heading('san luis obispo','San Luis Obispo')).
pos(heading('oslo','Oslo')).
pos(heading('addis ababa','Addis Ababa')).
pos(heading('isle of man','Isle Of Man')).
