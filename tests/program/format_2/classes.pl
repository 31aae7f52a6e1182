% Rules for at_risk/2, learned by ilp.
% They classify 156 of 156 training rows correctly.

:- _ = learned([(at_risk)/2], [kind(classes), table(patient), key(patient,patient_id),
       key(visit,visit_id), met(ca649bf,yes,[[yes,37]]), met(c3e81d2,no,[[no,119]]),
       column('patient.patient_id',numbers(['.','.'])), column('patient.assessed',dates([])),
       column('visit.visit_id',numbers(['.','.'])), column('visit.day',dates([])),
       column('visit.patient_id',numbers(['.','.'])), column('visit.reason',words([fall])),
       column('patient.at_risk',words([no,yes]))]).

% only lists the values of an unbound argument
at_risk(A,B) :- var(A), !, patient(A), at_risk(A,B).

% covers 37 positives, 0 negatives
at_risk(A,B) :-
    aggregate_all(count,
        ( assessed_number(A,C),
          visit_patient_id(D,A),
          visit_day_number(D,E),
          E < C,
          visit_reason(D,fall) ),
        F),
    F >= 3,
    !,
    B = yes.

% covers 119 positives, 0 negatives
at_risk(_,no).
