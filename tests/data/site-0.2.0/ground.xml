<?xml version="1.0" encoding="UTF-8"?>
<!-- crashreel provenance: {"crashreel":"0.2.0","settings":{"terrain.order":"PNEZD","terrain.units":"ft"},"inputs":[{"name":"survey.txt","sha256":"479427515ac821e52f0608a86748b326eb60c8cc454a1840e6a20e94daeebf37"}]}
-->
<LandXML xmlns="http://www.landxml.org/schema/LandXML-1.2" version="1.2" date="1970-01-01" time="00:00:00">
<Units><Imperial areaUnit="squareFoot" volumeUnit="cubicYard" temperatureUnit="fahrenheit" pressureUnit="inHG" linearUnit="foot"/></Units>
<Surfaces><Surface name="terrain"><Definition surfType="TIN">
<Pnts>
<P id="1">-45 -30 100</P>
<P id="2">-15 -29.25 100.25</P>
<P id="3">15 -28.5 101</P>
<P id="4">45 -27.75 102.25</P>
<P id="5">-43.75 40 100.5</P>
<P id="6">-13.75 40.75 100.75</P>
<P id="7">16.25 41.5 101.5</P>
<P id="8">46.25 42.25 102.75</P>
<P id="9">-45 110 101</P>
<P id="10">-15 110.75 101.25</P>
<P id="11">15 111.5 102</P>
<P id="12">45 112.25 103.25</P>
<P id="13">-43.75 180 101.5</P>
<P id="14">-13.75 180.75 101.75</P>
<P id="15">16.25 181.5 102.5</P>
<P id="16">46.25 182.25 103.75</P>
</Pnts>
<Faces>
<F>6 2 5</F>
<F>2 1 5</F>
<F>3 2 6</F>
<F>12 15 16</F>
<F>13 14 10</F>
<F>10 11 7</F>
<F>5 9 6</F>
<F>7 3 6</F>
<F>8 4 7</F>
<F>4 3 7</F>
<F>11 8 7</F>
<F>12 8 11</F>
<F>6 10 7</F>
<F>14 15 11</F>
<F>15 12 11</F>
<F>16 8 12</F>
<F>9 10 6</F>
<F>14 11 10</F>
<F>1 9 5</F>
<F>10 9 13</F>
</Faces>
</Definition></Surface></Surfaces>
</LandXML>
