"""Seeded random workbooks that use every function that can be translated.

In a template, X and Y are numbers, P is a positive number, C is a condition, and V is a range of numbers and gaps.
A pair is a recent function, and the same in functions that any LibreOffice has.
"""

import random
import re

SIZES = ["M6", "M8", "M10", "m12"]
SPANS = {"A1": (-6, 6), "A2": (-6, 6), "A3": (0.2, 9), "A4": (0, 6, True), "A5": SIZES, "A6": [False, True]}
DATA = "'Dat''a 1'!"
NAMES = {
    "load": "S!$A$1",
    "stiff.ness": "S!$A$3*2",
    "sizes": f"{DATA}$A$2:$C$5",
    "S!local": "S!$A$2",
    "local": "S!$B$1",
}
CONSTANTS = {"B1": 2.5, "B2": -0.75, "B3": "note", "B5": 4, "B6": "=B1*B5"}
CONSTANTS |= {"C1": "=A1*2", "C2": '=IF(A2>0,A2,"")', "C3": 1.5, "C4": "text", "C6": "=A3-B1"}
CONSTANTS |= {"D1": "=A3", "D2": "=D1+1", "D3": "=D2+A3", "D4": "=D3*2"}
CONSTANTS |= {"E1": "=A3+7", "F1": 1, "G1": "=A1", "E2": 2, "F2": "=A3+9", "G2": 0, "E3": "=A2", "F3": -1, "G3": 20}
CONSTANTS |= {"Jan!A1": 3, "Feb!A1": "=S!A1", "Mar!A1": 5}
for _row, _values in enumerate(
    [
        ("Size", "Area", "Pitch", None, "x", "y", "down", "kind"),
        ("M6", 20.1, 1, None, -4, 10, 5, "a"),
        ("M8", 36.6, 1.25, None, -1, 4, 2, "b"),
        ("M10", 58, "n/a", None, 0.5, 5.5, 0, "A"),
        ("M12", 84.3, 1.75, None, 2, 9, -3, "ab"),
        (None, None, None, None, 5, 7, -5, "b"),
    ],
    1,
):
    CONSTANTS |= {f"{DATA}{c}{_row}": v for c, v in zip("ABCDEFGH", _values, strict=True) if v is not None}

_UNARY = (
    "ABS SIN COS TAN COT SEC CSC ATAN ACOT TANH ASINH RADIANS DEGREES SIGN INT TRUNC EVEN ODD ERF ERFC ERF.PRECISE "
    "ERFC.PRECISE NORMSDIST SQRT LN LOG10 LOG ACOSH CEILING.MATH FLOOR.MATH GESTEP N"
)
_SUMMARIES = (
    "SUM SUMSQ PRODUCT AVERAGE MIN MAX DEVSQ AVEDEV VAR VAR.S VARP VAR.P STDEV STDEV.S STDEVP STDEV.P COUNT COUNTA"
)
_SLOPE = "OFFSET(@F2,MATCH(A1,@E2:E6,1)-1,0,2),OFFSET(@E2,MATCH(A1,@E2:E6,1)-1,0,2)"
_NUMBERS = """
LOOKUP(2,1/(D1:D4<A2+6),@F2:F5) LOOKUP(1E+99,C1:C3) LOOKUP(1E+99,C1:C2) MEDIAN(C1:C6) LARGE(C1:C6,4) SMALL(C1:C6,2)
AVERAGEA(V) MINA(V) MAXA(V,X) VALUE(TEXT(A1,"0.00")) LEN(TRIM(B4))+X
NPER(A3/100,-9,P) PERCENTILE(E1:G3,0.3) PERCENTILE.INC(D1:D4,1) RANK(G1,E1:G3) RANK.EQ(B1,B1:D4,1) RSQ(E1:E3,D1:D3)
CORREL(E1:E3,D1:D3) PEARSON(E1:E3,D1:D3) INDEX(LINEST(E1:E3,D1:D3),1,2) INDEX(LINEST(@F2:F6,@E2:E6),1,1)*X
CONVERT(X,"MPa","kPa") CONVERT(X,"N","kN")+CONVERT(Y,"ft2","cm2") CONVERT(X,"kg","m") CONVERT(X,"mph","km/h")
X+Y X-Y-P X*Y X/Y X/P*Y -A1^2 2^A3^0.5 P^-A1 -A2^2*X +X X% 2^A1% A1^3 A1^A4 POWER(P,A2) X--Y PI()*X A1^0.5 SQRTPI(P)
LOG(P,2) LOG(P,A3+1) ATAN2(X,P) ATAN2(A1,A2) MOD(X,-P) MROUND(P,0.25) FACT(A4) CEILING(P,0.5) FLOOR(P,0.5)
CEILING(-P,-2) FLOOR(-P,-2) CEILING.MATH(X,2,1) FLOOR.MATH(X,2,1) DELTA(A4,3) ERF(A1,A2) NORM.S.DIST(A1,TRUE)
NORMDIST(X,1,P,TRUE) NORM.DIST(A1,1,A3,FALSE) STANDARDIZE(X,Y,P) FV(A3/100,10,X,Y) PV(A3/100,8,X,Y,1)
PMT(A3/100,A4+1,X) SLN(X,Y,P) NPV(A3/50,V) SERIESSUM(A3,1,2,D1:D3) GEOMEAN(D1:D4) HARMEAN(D1:D4,P) MEDIAN(D1:D4,X)
MEDIAN(A1,A2,B1,B2) LARGE(E1:G3,2) SMALL(E1:G3,A4+1) SUBTOTAL(9,D1:D4) SUBTOTAL(4,E1:G3) COUNTBLANK(C1:C6)
SUMPRODUCT(C1:C4,D1:D4) SUMPRODUCT((D1:D4>P)*D1:D4) SUMPRODUCT(--(@E2:E6<X),@F2:F6) SUM(D:D) SUMXMY2(D1:D3,E1:E3)
SUMX2PY2(D1:D3,E1:E3) SUMX2MY2(D1:D3,E1:E3) SUM(Jan:Mar!A1) SUM(D1:INDEX(D:D,3)) SLOPE(E1:E3,D1:D3)
INTERCEPT(E1:E3,D1:D3) FORECAST(X,@F2:F6,@E2:E6) TREND(@F2:F4,@E2:E4,A1) MDETERM(E1:G3) INDEX(MINVERSE(E1:G3),2,3)
SUM(MMULT(E1:G3,D1:D3)) INDEX(TRANSPOSE(E1:G3),1,3) IF(C,X,Y) IF(C,X) IF(A4,X,) IF(B1>9,1/0,X) IF(C,X,NA())
IFS(C,X,C,Y,TRUE,P) IFS(C,X,C,Y) C*X (C)+(C) IFERROR(X,Y) IFERROR(SQRT(X)+LN(Y),-1) IFERROR(1/A4,P)
IFERROR(C2*2,7) CHOOSE(A4,X,Y,P,1,2) SWITCH(A4,1,X,2,Y,P) SUM(CHOOSE(1+(C),D1:D4,E1:G1))
load*stiff.ness+local VLOOKUP(A5,sizes,2,FALSE) VLOOKUP(A5,@A:C,3,0)*X VLOOKUP(X,@E2:F6,2)
VLOOKUP(A4,@E2:G6,2+(C),FALSE) HLOOKUP(A4,{0,2,5;7,8,9},2) LOOKUP(X,@E2:E6,@F2:F6) LOOKUP(P,D1:D4,@F2:F5)
LOOKUP(X,@E2:G6) MATCH(X,@G2:G6,-1) MATCH(MAX(E1:E3),E1:E3,0) INDEX(@F2:F6,MATCH(X,@E2:E6)) INDEX(E1:G1,A4+1)
INDEX(@E2:G6,MATCH(A1,@E2:E6,1),MATCH(A3,{0,3,6},1)) INDEX(@B:B,MATCH(A5,@A:A,0)) SUM(INDEX(E1:G3,0,2))
SUM(D1:OFFSET(D1,MIN(A4,3),0)) OFFSET(@F1,A4,0)*1 SUM(OFFSET(@E2,0,1,A4+1,2)) ROW()*X COLUMN(C3)+X
ROWS(D1:D4)*COLUMNS(E1:G3)*X SUM(D1:D3|D2:D4) B4+X BESSELJ(B1,1)*X LEN(A5)*X SUMIF(V,">0") SUMIF(@H2:H5,"a",D1)
SUMIF(@E2:E6,"<="&A1,@F2:F6) SUMIF(@A2:A5,A5,D1:D4) SUMIFS(D1:D4,@H2:H5,"a*",D1:D4,">"&B1) COUNTIF(V,"<>1.5")
COUNTIFS(D1:D4,">3",@H2:H5,"<>b") AVERAGEIF(D1:D4,">4") AVERAGEIFS(D1:D4,@E2:E5,"<"&A2) MAXIFS(D1:D4,@E2:E5,"<"&A1)
MINIFS(D1:D4,D1:D4,">5") CONVERT(X,"in","mm")+CONVERT(Y,"C","F") VALUE("2.5")*X+"3" INDIRECT("D"&B5)+X
VLOOKUP("M"&IF(C,8,10),sizes,2,0) VALUE(TEXT(B1,"0"))+VALUE(FIXED(B2,1))+VALUE(MID(A5,2,2)) {MAX(IF(@E2:E5<A1,D1:D4))}
IPMT(A3/100,A4,5,X) PPMT(A3/100,2,5,X,Y,1) IPMT(A3/100,A4,9,X,Y,1) WEIBULL(X,P,2,TRUE) WEIBULL.DIST(A3,P,A3+1,FALSE)
EXPONDIST(A3,P,FALSE) EXPON.DIST(A3,A1,TRUE) LOGNORMDIST(P,X,2) LOGNORM.DIST(A3,A1,P,FALSE) QUARTILE(E1:G3,A4)
QUARTILE.INC(D1:D4,3) GROWTH(@F2:F4,@E2:E4,A1) IMABS(IMSUM(COMPLEX(X,Y),"1-2i",P)) IMARGUMENT(IMSUB(COMPLEX(X,P),3))
IMREAL(IMDIV(COMPLEX(X,P),IMCONJUGATE(COMPLEX(P,Y)))) IMAGINARY(IMPRODUCT(COMPLEX(X,Y),COMPLEX(2,B1),D1:D2))
IMAGINARY(IMSQRT(COMPLEX(A1,A2+0.0001))) IMREAL(IMEXP(COMPLEX(A1,P))) IMAGINARY(IMLN(COMPLEX(A1,P)))
IMREAL(IMPOWER(COMPLEX(A1,P),1.5)) IFERROR(IMREAL(COMPLEX(A1,SQRT(A2))),9) IFERROR(IF("x"&SQRT(A1)="",1,2),3)
{SUM(ABS(E1:G3-A1)*{1,2,3})} {MATCH(TRUE,D1:D4>A2+5,0)}
"""
NUMBERS = [
    *_NUMBERS.split(),
    *(f"{name}(X)" for name in _UNARY.split()),
    *(f"{name}(SIN(X)*3)" for name in ["EXP", "SINH", "COSH", "COTH", "SECH", "CSCH"]),
    *(f"{name}(X/7)" for name in ["ASIN", "ACOS", "ATANH"]),
    *(f"{name}(V)" for name in _SUMMARIES.split()),
    *(f"{name}(X,V,Y)" for name in ["SUM", "MIN", "MAX", "AVERAGE"]),
    *(f"{name}(X,{digits})" for name in ["ROUND", "ROUNDUP", "ROUNDDOWN", "TRUNC"] for digits in (-1, 0, 2, "A4-2")),
    *(f"{name}(X,0.25)" for name in ["CEILING.PRECISE", "ISO.CEILING", "FLOOR.PRECISE", "MOD", "QUOTIENT"]),
    "IFNA(VLOOKUP(A1-A3,@E2:F6,2),Y)",  # LibreOffice makes #VALUE! of a key that is #N/A, and Excel does not.
    f"FORECAST(A1,{_SLOPE})",
    (f"FORECAST.LINEAR(A1,{_SLOPE})", f"FORECAST(A1,{_SLOPE})"),
    ("XLOOKUP(A5,@A2:A5,@B2:B5)", "INDEX(@B2:B5,MATCH(A5,@A2:A5,0))"),
    ("XLOOKUP(A1,@E2:E6,@F2:F6,-1,-1)", "IF(A1<-4,-1,LOOKUP(A1,@E2:E6,@F2:F6))"),
    ("XLOOKUP(A1,@G2:G6,@F2:F6,,1)", "INDEX(@F2:F6,MATCH(A1,@G2:G6,-1))"),
    ("XMATCH(A4,@E2:E6)", "MATCH(A4,@E2:E6,0)"),
    ("LET(_xlpm.r,A1+1,_xlpm.r*_xlpm.r)", "(A1+1)*(A1+1)"),
    ("SINGLE(D1:D1)+ROWS(ANCHORARRAY(I1))", "D1+3"),
]
CONSTANTS["I1:I3"] = "=D1:D3*2"
_CONDITIONS = """
X<Y X>=Y A4<=2 A4>3 A4=2 A4<>4 A6 NOT(C) AND(C,C) OR(C,C,FALSE()) XOR(C,C) AND(TRUE(),D1:D2) IF(C,C,C) ISNUMBER(C2)
ISTEXT(C2) ISNONTEXT(C2) ISBLANK(C5) ISERROR(X) ISERR(SQRT(X)) ISNA(MATCH(X,@E2:E6)) ISLOGICAL(X<Y) ISEVEN(X)
ISODD(A4) B4=0 OR(A4=0,1/A4>0.3) C2>3 A5="m8" C2="" X="" IF(C,"ok","no")="OK" CONCATENATE(A5,"-",B5)="M10-4"
CONCAT(A5,B3)<>"M6note" LEFT(A5,2)="M1" LEFT(IF(C,"ok:","no:")&A1,2)="OK" ISNUMBER(FIND("1",A5))
LEN(C2)>0 LEN(A1)=0 TRIM(C2)="" UPPER(C2)="AUTO" LOWER(A1)<>"-" ISNUMBER(SEARCH("fail",IF(C,"Fails:","Passes:")&A1))
"""
CONDITIONS = _CONDITIONS.split()
CHECKS = [
    'IF(C,"PASS","FAIL")',
    'IF(C,"FAIL","PASS")',
    'IF(C,"FAIL",IF(C,"PASS","FAIL"))',
    'IF(OR(X>Y,C),"FAIL","PASS")',
    'IF(AND(X>Y,C),"FAIL","PASS")',
    'IF(NOT(AND(C,OR(X<1,C))),"PASS",IF(C,"PASS","FAIL"))',
    'IFERROR(IF(X>Y,"PASS","FAIL"),"PASS")',
    'IF(A1<-2,"FAIL",IF(A1<=1,"FAIL",IF(A1<4,"PASS","FAIL")))',
]
_RECENT = re.compile(
    r"\b(?:COT|SEC|CSC|ACOT|COTH|SECH|CSCH|XOR|IFS|IFNA|SWITCH|M..IFS|CONCAT|X(?:LOOKUP|MATCH)|LET|SINGLE|ANCHORARRAY"
    r"|(?!ISO\.)[A-Z]+(?:\.[A-Z]+)+)\("
)


def random_inputs(generator):
    """Some are whole, so that they land on the edges of tables and comparisons."""
    number = lambda low, high: round(generator.uniform(low, high), generator.choice([0, 1, 3, 3]))  # noqa: E731
    inputs = {"A1": number(-6, 6), "A2": number(-6, 6), "A3": number(0.6, 9), "A4": generator.randint(0, 6)}
    return inputs | {"A5": generator.choice(SIZES), "A6": generator.random() < 0.5}


def random_formulas(seed):
    """For each template a cell, with its formula and the same for LibreOffice. Column L holds checks."""
    generator, formulas = random.Random(seed), {}

    def operand(letter, depth):
        if letter == "C":
            simple = [each for each in CONDITIONS if depth < 2 or "C," not in each.replace("(C)", "C,")]
            return f"({expand(generator.choice(simple), depth + 1)})"
        if letter == "V":
            return generator.choice(["C1:C6", "D1:D4", "E1:G3"])
        if letter == "P":
            return generator.choice(["A3", "D3", "(1+A2^2)", "B1"])
        earlier = generator.choice([cell for cell in formulas if cell[0] == "K"] or ["A1"])
        return generator.choice(["A1", "A2", "C1", "C6", "(A1-A3)", "B6", f"(ATAN({earlier})*3.7)"])

    def expand(template, depth=0):
        return re.sub(r"(?<![\w.\"@:])[XYPCV](?![\w.(:\"])", lambda match: operand(match[0], depth), template)

    def spelt(text):
        text = _RECENT.sub(r"_xlfn.\g<0>", text).replace("@", DATA).replace("|", " ")
        return "{=" + text[1:] if text[0] == "{" else f"={text}"

    templates = [*NUMBERS, *(f"IF({condition},1,2)" for condition in CONDITIONS)]
    generator.shuffle(templates)
    for row, template in enumerate(templates, 1):
        pair = template if isinstance(template, tuple) else (expand(template),) * 2
        formulas[f"K{row}"] = tuple(map(spelt, pair))
    for row, template in enumerate(CHECKS * 6, 1):
        formulas[f"L{row}"] = (spelt(expand(template)),) * 2
    return formulas
