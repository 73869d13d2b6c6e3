package demo

// A car is a road car as it was first sold.
type car struct {
	marque, model string
	// year is when the production car was first shown. Sources differ by a year
	// or so, and a question's options lie further apart than that.
	year, cylinders int
	// litres is the engine's size, to the nearest tenth.
	litres    float64
	engine    string
	induction string
}

// The answers about an engine's position and its induction.
const (
	front = "In front of the driver"
	mid   = "Between the driver and the rear axle"
	rear  = "Behind the rear axle"

	natural      = "Naturally aspirated"
	turbocharged = "Turbocharged"
	supercharged = "Supercharged"
)

// cars has enough Ferraris, at five facts each, to open that marque's board.
var cars = []car{
	{"Ferrari", "250 GTO", 1962, 12, 3.0, front, natural},
	{"Ferrari", "275 GTB", 1964, 12, 3.3, front, natural},
	{"Ferrari", "365 GTB/4 Daytona", 1968, 12, 4.4, front, natural},
	{"Ferrari", "308 GTB", 1975, 8, 2.9, mid, natural},
	{"Ferrari", "512 BB", 1976, 12, 4.9, mid, natural},
	{"Ferrari", "288 GTO", 1984, 8, 2.9, mid, turbocharged},
	{"Ferrari", "328 GTB", 1985, 8, 3.2, mid, natural},
	{"Ferrari", "F40", 1987, 8, 2.9, mid, turbocharged},
	{"Ferrari", "348 tb", 1989, 8, 3.4, mid, natural},
	{"Ferrari", "512 TR", 1991, 12, 4.9, mid, natural},
	{"Ferrari", "456 GT", 1992, 12, 5.5, front, natural},
	{"Ferrari", "F355", 1994, 8, 3.5, mid, natural},
	{"Ferrari", "F50", 1995, 12, 4.7, mid, natural},
	{"Ferrari", "550 Maranello", 1996, 12, 5.5, front, natural},
	{"Ferrari", "360 Modena", 1999, 8, 3.6, mid, natural},
	{"Ferrari", "575M Maranello", 2002, 12, 5.7, front, natural},
	{"Ferrari", "Enzo", 2002, 12, 6.0, mid, natural},
	{"Ferrari", "612 Scaglietti", 2004, 12, 5.7, front, natural},
	{"Ferrari", "F430", 2004, 8, 4.3, mid, natural},
	{"Ferrari", "599 GTB Fiorano", 2006, 12, 6.0, front, natural},
	{"Ferrari", "458 Italia", 2009, 8, 4.5, mid, natural},
	{"Ferrari", "FF", 2011, 12, 6.3, front, natural},
	{"Ferrari", "F12berlinetta", 2012, 12, 6.3, front, natural},
	{"Ferrari", "LaFerrari", 2013, 12, 6.3, mid, natural},
	{"Ferrari", "California T", 2014, 8, 3.9, front, turbocharged},
	{"Ferrari", "488 GTB", 2015, 8, 3.9, mid, turbocharged},
	{"Ferrari", "812 Superfast", 2017, 12, 6.5, front, natural},
	{"Ferrari", "Portofino", 2017, 8, 3.9, front, turbocharged},
	{"Ferrari", "F8 Tributo", 2019, 8, 3.9, mid, turbocharged},
	{"Ferrari", "SF90 Stradale", 2019, 8, 4.0, mid, turbocharged},
	{"Ferrari", "Roma", 2019, 8, 3.9, front, turbocharged},
	{"Ferrari", "296 GTB", 2021, 6, 3.0, mid, turbocharged},
	{"Ferrari", "Purosangue", 2022, 12, 6.5, front, natural},

	{"Porsche", "914/6", 1969, 6, 2.0, mid, natural},
	{"Porsche", "911 Carrera RS 2.7", 1972, 6, 2.7, rear, natural},
	{"Porsche", "944 Turbo", 1985, 4, 2.5, front, turbocharged},
	{"Porsche", "959", 1985, 6, 2.8, rear, turbocharged},
	{"Porsche", "928 GTS", 1991, 8, 5.4, front, natural},
	{"Porsche", "Carrera GT", 2003, 10, 5.7, mid, natural},
	{"Porsche", "918 Spyder", 2013, 8, 4.6, mid, natural},

	{"Lamborghini", "Miura P400", 1966, 12, 3.9, mid, natural},
	{"Lamborghini", "Countach LP400", 1974, 12, 3.9, mid, natural},
	{"Lamborghini", "Diablo", 1990, 12, 5.7, mid, natural},
	{"Lamborghini", "Aventador", 2011, 12, 6.5, mid, natural},
	{"Lamborghini", "Huracán", 2014, 10, 5.2, mid, natural},

	{"McLaren", "F1", 1992, 12, 6.1, mid, natural},
	{"McLaren", "P1", 2013, 8, 3.8, mid, turbocharged},
	{"McLaren", "720S", 2017, 8, 4.0, mid, turbocharged},

	{"Mercedes-Benz", "300 SL Gullwing", 1954, 6, 3.0, front, natural},
	{"Mercedes-Benz", "SLR McLaren", 2003, 8, 5.4, front, supercharged},
	{"Mercedes-Benz", "SLS AMG", 2009, 8, 6.2, front, natural},

	{"Alfa Romeo", "8C Competizione", 2006, 8, 4.7, front, natural},
	{"Alfa Romeo", "4C", 2013, 4, 1.7, mid, turbocharged},
	{"Aston Martin", "DB5", 1963, 6, 4.0, front, natural},
	{"BMW", "M1", 1978, 6, 3.5, mid, natural},
	{"Bugatti", "Veyron", 2005, 16, 8.0, mid, turbocharged},
	{"Bugatti", "Chiron", 2016, 16, 8.0, mid, turbocharged},
	{"Jaguar", "XJ220", 1991, 6, 3.5, mid, turbocharged},
	{"Lancia", "Stratos HF Stradale", 1973, 6, 2.4, mid, natural},
	{"Lexus", "LFA", 2009, 10, 4.8, front, natural},
}
