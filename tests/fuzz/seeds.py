"""Writes the first inputs of each fuzz target, and the files that its decks name.

Usage: seeds.py TARGET CORPUS_FOLDER WORKING_FOLDER
"""

import gzip
import io
import struct
import sys
import zipfile
from collections.abc import Sequence
from pathlib import Path

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"
Seeds = Sequence[tuple[str, str | bytes]]  # The first line of an input, and its file.


def thinned(tape: Path, step: int) -> str:
    lines = tape.read_text().splitlines(keepends=True)
    first_row = next(i for i, line in enumerate(lines) if line[0].isdigit())
    return "".join(lines[:first_row] + lines[first_row::step])


def nodout() -> str:
    text = ""
    for step in range(2):
        text += f" n o d a l   p r i n t   o u t   f o r   t i m e  s t e p 1 ( at time {step} )\n"
        text += " nodal point  x-disp\n"
        for node, (x, y) in enumerate([(0, 0), (900, 0), (0, 500)], 1):
            place = [0] * 9 + [x + 20 * step, y, 600]
            text += f"{node:9} " + "".join(f"{value:12.5E}" for value in place) + "\n"
    return text


def workbook() -> bytes:
    rows = "".join(
        f'<row r="{t}"><c r="A{t}" s="0"><v>0.0000{t}</v></c><c r="B{t}"><v>{t}</v></c>'
        f'<c r="C{t}"><v>0</v></c></row>' for t in (1, 2, 4))
    parts = {
        "[Content_Types].xml":
            "application/vnd.openxmlformats-officedocument.spreadsheetml.worksheet+xml",
        "xl/workbook.xml": '<workbook><sheets><sheet name="a" r:id="r"/></sheets></workbook>',
        "xl/_rels/workbook.xml.rels":
            '<Relationships><Relationship Id="r" Type="/worksheet" Target="a.xml"/>'
            "</Relationships>",
        "xl/styles.xml": '<styleSheet><numFmts><numFmt numFmtId="170" formatCode="[h]:mm"/>'
                         '</numFmts><cellXfs><xf numFmtId="170"/></cellXfs></styleSheet>',
        "xl/a.xml": f"<worksheet><sheetData>{rows}</sheetData></worksheet>"}
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, text in parts.items():
            archive.writestr(name, text)
    return packed.getvalue()


def tables() -> Seeds:
    wheels = [f"{axis}_{wheel}" for wheel in ("L1", "R1", "L2", "R2") for axis in "XYZ"]
    carsim = "Time,Xo,Yo,Zo,Yaw,Roll_L1,Yaw_L1,Rot_L1," + ",".join(wheels) + "\n"
    for t in range(3):
        carsim += f"{t},{t},0,0,0,1,2,{t},{t},.8,.3,{t},-.8,.3,{t - 3},.8,.3,{t - 3},-.8,.3\n"
    esmini = "Index,TimeStamp [s]" + "".join(
        f",#{n} {name}" for n in (1, 2)
        for name in ("Entity_Name", "bb_x", "bb_length", "World_Position_X", "World_Position_Y"))
    return [
        ("tape|tape", thinned(EXAMPLES / "runs/rollover.tape", 90)),
        ("tape|tape", thinned(EXAMPLES / "runs/skid-sae.tape", 150)),
        ("tape|csv",
         "# reference: cg\ntime,x [m],y [m],z [m]\n0,0,0,1\n1,9,1,2\n2,18,4,\n3,22,9,1\n"),
        ("tape|csv|units=ft,deg|axes=sae|reference=1,0,0", "0 0 0\n1 5 0\n2 5 0\n3 1 1\n9 90 1\n"),
        ("tape|csv|time=1 [ms]|x=East [ft]|y=-South [ft]|bearing=Hdg [deg]",
         'Title\r\n"Tick";East;South;Hdg\r\n0;0,0;0,0;0\r\n;;;\r\n500;20,5;1,5D+00;4\r\n'),
        ("tape|csv", "time\tlat\tlon\talt\ns\tdeg\tdeg\tm\n2020-12-18T06:15:50Z\t45\t13\t9\n"
         "2020-12-18T06:15:55+00:00\t45.001\t13\t8\n2020-12-18T06:15:59.5Z\t45.002\t13\t7\n"),
        ("tape|csv|rate=5|ids=b*",
         "id,type,length_m,x_m,y_m\nb1,bus,12,0,0\nb1,bus,12,1,0\nc,,,5,5\n"),
        ("tape|csv", carsim),
        ("tape|csv", esmini + "\n0,0,Ego,1,5,0,0,Van,1,6,9,0\n1,1,Ego,1,5,4,0,Van,1,6,12,1\n"),
        ("tape|csv|ids=1/*", "case_id,track_id,timestamp_ms,agent_type,x,y,psi_rad,length,width\n"
         "1,4,100,car,10,20,1.5,4.2,1.7\n1,4,200,car,10,21,1.5,4.2,1.7\n2,P1,200,bicycle,3,4,,,\n"),
        ("tape|csv",
         "frame,id,x,y,width,height,xVelocity\n25,1,100,20,4,2,-25\n26,1,99,20,4,2,-25\n"),
        ("tape|csv", "trackId,frame,xCenter,yCenter,heading,width,length\n0,5,5,6,30,0,0\n"),
        ("tape|csv", "Vehicle_ID,Frame_ID,Global_Time,Local_X,Local_Y,v_length,v_Width\n"
         "5,2,1113433136000,10,150,15,6\n5,1,1113433135000,10,100,15,6\n"),
        ("tape|vbo", "[column names]\nsats time lat long height\n\n[data]\n"
         "009 235959.50 +2700.0 +0060.00 +0150\n009 000000.50 +2700.0 +0060.01 +0150\n"),
        ("tape|tum|axes=rdf", "1.5 1 2 0 0 0 0.70710678 0.70710678\n2 1 3 0 0 0 0 1\n"),
        ("tape|txt", "1 0 0 0 0 1 0 0 0 0 1 0\n0 0 1 1 0 1 0 -0.1 -1 0 0 2\n"),
        ("tape|txt|units=mm,ms|node=1|node_ahead=2|node_left=3", nodout()),
        ("tape|txt", "time\tx [m]\ty [m]\r\n0\t0\t0\r\n1\t5\t0\r\n".encode("utf-16")),
        ("tape|nmea", "$GPRMC,235959.00,A,4800.000,N,01100.0,E,38.9,0.0,311224,,,A\n"
         "$GPGGA,000000.00,4800.011,N,01100.0,E,1,12,0.8,300.0,M\n$GPVTG,0,T,,M,38.9,N\n"
         "$GPGLL,4800.022,N,01100.0,E,000001,A\n$GPZDA,000001,01,01,2025\n"),
        ("tape|nmea", "$GPRMC,100000.00,A,4800.00000,N,01100.00000,E,38.877,0.0,010524,,,A*62\n"),
        ("tape|csv", "timestep_time;vehicle_id;vehicle_x;vehicle_y;vehicle_angle;person_id\n"
         "0;;;;;\n1:00:00:01;a;200;0;90;\n1:00:00:02;a;210;0;90;\n"),
        ("tape|txt|body_axes=rdf", "0 0 0 1 -.5 .5 -.5 .5\n1 9 0 1 -.5 .5 -.5 .5\n"),
        ("tape|gz", gzip.compress(b"time,x [m],y [m]\n0,0,0\n1,9,1\n", mtime=0)),
        ("tape|xlsx|units=m|sheet=a", workbook()),
        ("carsim|vs", b'{"VsChannelGroup":{"XStart":0,"XStep":1,"Channels":['
         b'{"Name Aliases":["Xo"],"Units":"m"},{"Name Aliases":["Yo"]}]}}\n'
         + struct.pack("<6I4f", 1, 0, 0, 0, 4, 2, 0, 0, 9, 1)),
        ("runs|csv", 'A study\ntape;speed [km/h];note\nrun.tape;70,5;"a;b"\n'),
        ("runs|list", '# tapes\n"run.tape"\nother.tape\n'),
    ]


def xml() -> Seeds:
    sumo = "".join(
        f'<timestep time="{t}"><vehicle id="a" x="13" y="{45 + t}" z="3" angle="0" slope="5" '
        f'speed="1" type="bus" signals="8"/><person id="p" x="9" y="{t}" angle="90"/></timestep>\n'
        for t in (0, 1, 2, 4))
    fixes = "".join(
        f'<trkpt lat="45.00{t}" lon="13"><ele>20{t}</ele>'
        f'<time>2020-12-31T23:59:5{t}Z</time></trkpt>'
        for t in range(4))
    gpx = f"<gpx><trk><name>a</name><trkseg>{fixes}</trkseg></trk></gpx>"
    land = ('<LandXML><Units><Imperial linearUnit="USSurveyFoot" elevationUnit="feet"/></Units>'
            '<Surfaces><Surface name="a">{}</Surface></Surfaces>'
            "<CgPoints><CgPoint>1 2 3</CgPoint></CgPoints></LandXML>").format
    tin = ('<Definition><Pnts><P id="1">0 0 1</P><P id="2">9 0 2</P><P id="3">0 9 3</P>'
           '<P id="4">9 9 1</P></Pnts><Faces><F>1 2 3</F><F i="0">2 4 3</F></Faces></Definition>')
    source = ("<SourceData><DataPoints><PntList3D>0 0 1 9 0 2 0 9 3 9 9 1</PntList3D></DataPoints>"
              "<Breaklines><Breakline><PntList3D>1 1 2 8 8 2</PntList3D></Breakline></Breaklines>"
              '<Contours><Contour elev="3"><PntList2D>1 8 8 1</PntList2D></Contour></Contours>'
              "</SourceData>")
    return [
        ("tape|xml", f"<fcd-export>{sumo}</fcd-export>"),
        ("tape|xml|ids=a", '<!-- fcd-output.geo value="true" --><fcd-export>'
         + sumo.replace('y="4', 'y="45.000') + "</fcd-export>"),
        ("tape|gpx", gpx), ("tape|gpx|z=ele", gpx),
        ("terrain|xml|surface=a", land(tin)), ("terrain|xml|feet=1", land(source)),
        ("terrain|xml|method=greedy", land(source)),
    ]


def lamps() -> Seeds:
    return [("ies|ies", f"IESNA:LM-63-2002\nTILT={tilt}\n1 -1 2 2 3 {kind} 2 0 0 0\n1 1 50\n"
             f"0 90\n{planes}\n9 8 7 6 5 4\n")
            for tilt, kind, planes in (("NONE", 1, "0 90 180"), ("NONE", 3, "-20 0 20"),
                                       ("INCLUDE\n1 2 0 90 1 0.9", 2, "0 9 20"))]


def decks() -> Seeds:
    car = '[[vehicle]]\nname="car"\ntape="run.tape"\ntype="box"\n'
    line, ring = "[[0,0],[20,0],[30,9]]", "[[0,0],[9,0],[9,9],[0,9]]"
    hole = "holes=[[[2,2],[4,2],[3,4]]]"
    bodies = [
        f"[[road]]\npath={line}\nlanes=2\nlane_width=3\nshoulder=1\nradius=9\n"
        "[[road]]\npath=[[9,-9],[9,9]]\ncorner_radius=3\n",
        f'[[marking]]\npath={line}\nwidth=0.1\ndash=[3,9]\ncolor="#fc0"\n'
        f'[[area]]\noutline={ring}\n{hole}\ncolor="tan"\n',
        f'[[solid]]\noutline={ring}\n{hole}\nheight=3\n[[zone]]\nname="z"\noutline={ring}\n{car}',
        f'[[barrier]]\npath={line}\nprofile=[[0.3,0],[0.1,1]]\nfacing="left"\n'
        f"[[barrier]]\npath={line}\n[[ramp]]\npath={line}\nwidth=3\nheights=[0,1,2]\n",
        f'[[prop]]\nkind="tree"\nat=[4,1]\nheight=5\nheading=9\n[[polyline]]\npoints={line}\n'
        "closed=true\n",
        f"[light]\nsun=[0,-9]\n[[road]]\npath={line}\n[[lamp]]\nalong={line}\nevery=9\n"
        "[[lamp]]\nat=[1,2,3]\nintensity=9\npost=true\n[output]\nprobes=[[1,2,3]]\n",
        "[terrain]\npoints=[[0,-9,0],[40,-9,1],[40,9,2],[0,9,0]]\nbreaklines=[[[1,1],[9,2,3]]]\n"
        f'method="greedy"\n[[road]]\npath={line}\n',
        f'axes="sae"\ninclude=["site.toml"]\n{car}offset=[1,2]\nheading=9\ntime_offset=1\n'
        'length=6\ntrails=["cg"]\nbody=[[[0,0,0],[1,1,1]]]\n',
        f'{car}[[vehicle.crush]]\nside="left"\ntime=[1,2]\nspan=[-1,1]\ndepths=[0.1,0.3]\n'
        '[[debris]]\ntime="rollover+0.1"\nvehicle="car"\ncount=5\nspread=2\nseed=3\n',
        f'{car}[camera.a]\nmount="car"\nfocal="auto"\navoid=1\nkey=[{{time=0,at=[1,2,3]}},'
        '{time=2,azimuth=9,tilt=1}]\n[camera.b]\nbackdrop="f.mp4"\nfps=24\n'
        "landmarks=[{world=[0,0],pixel=[1,2]}]\n",
        f'{car}[output]\nsize="64x36"\nslow=[1,2]\nstyle="wireframe"\n[figure]\nscale="1:200"\n'
        'times=[1,"rollover"]\npaper="a4"\nnorth=9\n',
    ]
    settings = ["time=car.rollover#1-0.5|vehicle.car.color=red|camera=side,pan",
                'camera.side.focal=85|at=1,2,3|prop=[{kind="tree",at=[4,1]}]|vehicle.1.width=2']
    return ([("deck|toml", 'units="m"\n' + body) for body in bodies]
            + [("deck|toml|" + setting, 'units="ft"\n' + car) for setting in settings]
            + [("pattern|txt", "plan:out/{tape}-{focal}%04d.png"),
               ("init|csv|vehicle.units=m", "t,east,north\n0,0,0\n1,5,0\n")])


def surveys() -> Seeds:
    points = [(0, 0, 1), (9, 0, 2), (9, 9, 3), (0, 9, 1), (4, 5, 2)]
    rows = "".join(f"{x} {y} {z}\n" for x, y, z in points)
    ply = ("ply\nformat {} 1.0\ncomment units: ft\nelement vertex 5\nproperty float x\n"
           "property float y\nproperty float z\nelement face 1\n"
           "property list uchar int vertex_indices\nend_header\n").format
    meshes: Seeds = [
        ("obj", "".join(f"v {row}\n" for row in rows.splitlines()) + "f 1/1 2//1 -3 4\nl 1 5\n"),
        ("ply", ply("ascii") + rows + "4 0 1 2 3\n"),
        ("ply", ply("binary_big_endian").encode()
         + struct.pack(">15fB3i", *sum(points, ()), 3, 0, 1, 2))]
    return [(f"{reader}|{kind}", body)
            for reader in ("terrain", "mesh") for kind, body in meshes] + [
        ("mesh|obj", "mtllib a.mtl\no wheel\nv 0 0 0 1 0 0\nv 4 0 1\nv 1 1 0\nv 0 4 0\nvt 0 1\n"
                     "usemtl a\nf 2/1 3/1 4/-1 \\\n 1/1\n"),
        ("mesh|ply", ply("ascii").replace("end_", "property list uchar float texcoord\nend_")
         .replace("element v", "comment TextureFile a.png\nelement v")
         + rows + "3 0 1 2 6 0 0 1 0 0 1\n"),
        ("mesh|stl", "solid a\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 1 0\nendsolid\n"),
        ("terrain|xyz|method=greedy", "# units: ft\n" + rows),
        ("terrain|csv|order=PNEZD|feet=1", "1,0,0,1,EP\n2,9,0,2,EP\n3,0,9,3,TREE\n4,0,9,4,\n"),
        ("terrain|csv",
         'Point;Northing [m];Easting [m];Elevation [ft]\n1;0;0;1,5\n2;9;0;2\n"3";0;9;3\n'),
        ("terrain|csv", "lon,lat,z\n13,45,1\n13.001,45,2\n13,45.001,3\n"),
        ("terrain|asc", "ncols 3\nnrows 2\nxllcorner 5\nyllcenter 9\ncellsize 2\nNODATA_value -9\n"
         "1 2 3\n4 -9 6\n"),
    ]


def las(minor: int, point_format: int, length: int, record: int, system: bytes) -> bytes:
    head = bytearray(b"LASF".ljust(375, b"\0"))
    head[25] = minor
    struct.pack_into("<HIIBHI", head, 94, 375, 429 + len(system), 1, point_format, length, 4)
    struct.pack_into("<3d", head, 131, 0.01, 0.01, 0.01)
    head += struct.pack("<H16sHH32x", 0, b"LASF_Projection", record, len(system)) + system
    for x, y in (0, 0), (900, 0), (0, 900), (900, 900):
        head += struct.pack("<3i3x2B", x, y, x // 9, 2, 2).ljust(length, b"\0")
    return bytes(head)


def drawings() -> Seeds:
    before = ("0 SECTION 2 HEADER 9 $INSUNITS 70 2 0 ENDSEC 0 SECTION 2 BLOCKS 0 BLOCK 2 b "
              "0 LINE 10 0 20 0 30 1 11 1 21 0 31 2 0 ENDBLK 0 BLOCK 2 c 10 1 20 1 "
              "0 INSERT 8 a 2 b 70 2 44 3 210 0 230 -1 0 ENDBLK 0 ENDSEC "
              "0 SECTION 2 TABLES 0 LAYER 2 a 70 0 62 7 0 ENDSEC ")
    entities = [
        "0 POINT 10 0 20 0 30 1 0 POINT 10 9 20 0 30 2 "
        "0 LWPOLYLINE 90 2 38 5 10 0 20 9 42 1 10 4 20 5",
        "0 3DFACE 8 a 10 0 20 0 30 1 11 4 21 0 31 2 12 4 22 4 32 3 13 0 23 4 33 2",
        "0 INSERT 2 c 10 5 20 7 41 2 50 90 70 2 71 2 44 3 45 3 "
        "0 ARC 62 1 10 0 20 0 40 3 50 0 51 40",
        "0 POLYLINE 66 1 70 8 0 VERTEX 10 0 20 0 30 5 0 VERTEX 10 4 20 0 30 5 0 SEQEND 0 TEXT 1 a",
        "0 ELLIPSE 10 0 20 0 30 1 11 4 21 0 40 0.5 41 0 42 1 0 SPLINE 71 2 72 6 73 3 40 0 40 0 "
        "40 0 40 1 40 1 40 1 10 0 20 0 30 1 10 4 20 4 30 2 10 8 20 0 30 1",
        "0 POLYLINE 66 1 70 64 0 VERTEX 10 0 20 0 30 1 70 192 0 VERTEX 10 4 20 0 30 1 70 192 "
        "0 VERTEX 10 0 20 4 30 2 70 192 0 VERTEX 70 128 71 1 72 2 73 3 0 SEQEND",
        "0 HATCH 70 1 91 1 92 2 72 0 73 1 93 3 10 0 20 0 10 4 20 0 10 0 20 4 97 0"]
    record = b'{"crashreel":"0.1"}'
    keys = struct.pack("<12H", 1, 1, 0, 2, 3076, 0, 1, 9002, 4099, 0, 1, 9001)
    return [(f"{reader}|dxf",
             f"{before}0 SECTION 2 ENTITIES {body} 0 ENDSEC 0 EOF ".replace(" ", "\n"))
            for reader in ("terrain", "model") for body in entities] + [
        ("terrain|las", las(2, 0, 20, 34735, keys)),
        ("terrain|las|feet=1", las(4, 6, 30, 2112, b'LOCAL_CS["a",UNIT["foot",0.3048]]')),
        ("world|pgw", "0.5\n0\n0\n-0.5\n500000.25\n4000000\n"),
        ("provenance|svg", b'<svg><metadata id="crashreel">' + record + b"</metadata></svg>"),
        ("provenance|pdf", b"/Producer(crashreel)/Keywords(" + record + b")>>"),
        ("provenance|dxf", b"999\ncrashreel provenance\n999\n" + record + b"\n0\nEOF\n"),
        ("provenance|xml", b"<!-- crashreel provenance: " + record + b"\n-->"),
        ("provenance|png",
         b"\x89PNG\r\n\x1a\n" + struct.pack(">I4sIIBB7x", 13, b"IHDR", 1, 1, 8, 2)
         + struct.pack(">I", len(record) + 8) + b"tEXtComment\0" + record + bytes(4)),
        ("provenance|mp4",
         b"\xa9cmt" + struct.pack(">I4sII", len(record) + 16, b"data", 1, 0) + record),
    ]


def sumo_hill() -> str:
    return ('<net lefthand="true"><location netOffset="-7e5,-5e6" '
            'projParameter="+proj=utm +zone=32"/><edge id="a" from="i" to="j">'
            '<lane id="a_0" allow="bicycle" width="1" shape="0,4,0 30,4,2"/>'
            '<lane id="a_1" changeRight="bus" shape="0,2,0 30,2,2"><stopOffset value="3"/></lane>'
            '</edge><edge id="r"><lane id="r_0" allow="rail" shape="0,9 9,9"/></edge>'
            '<tlLogic id="j" offset="2"><phase duration="9" state="rG"/></tlLogic>'
            '<junction id="j" shape="30,0,2 35,0,2 30,5,2"/><connection from="a" to="r" '
            'fromLane="1" toLane="0" tl="j" linkIndex="1" dir="l" state="o"/></net>')


def osm_block() -> str:
    def way(number: int, nodes: str, **tags: str) -> str:
        return (f'<way id="{number}">' + "".join(f'<nd ref="{node}"/>' for node in nodes)
                + "".join(f'<tag k="{key.replace("_", ":")}" v="{value}"/>'
                          for key, value in tags.items()) + "</way>")

    return ("<osm>" + "".join(f'<node id="{i}" lat="50.000{i // 3 * 3}" lon="9.000{i % 3 * 4}"/>'
                              for i in range(9))
            + way(1, "012") + way(2, "2860") + way(3, "01430", building_part="yes", height="9 m")
            + way(4, "345", highway="primary", oneway="yes", lanes="2", turn_lanes="left|through")
            + way(5, "17", railway="rail", bridge="yes") + way(6, "68", waterway="stream")
            + '<relation id="1"><member type="way" ref="1"/><member type="way" ref="2"/>'
            '<tag k="type" v="multipolygon"/><tag k="building" v="yes"/></relation></osm>')


def networks() -> Seeds:
    cubic = 'a="0.1" b="0.01" c="0" d="0"'
    road = ('<OpenDRIVE><header revMajor="1" revMinor="8"><geoReference>+proj=utm</geoReference>'
            '<offset x="1" y="2" hdg="0"/></header><road id="1" junction="-1" length="20">'
            '<planView><geometry s="0" x="0" y="0" hdg="1" length="20">{}</geometry></planView>'
            f'<elevationProfile><elevation s="0" {cubic}/></elevationProfile>'
            "<lateralProfile>{}</lateralProfile>"
            f'<lanes><laneOffset s="0" {cubic}/><laneSection s="0"><left><lane id="1" level="true">'
            '<border sOffset="0" a="3"/><height sOffset="4" inner="0.1" outer="0.2"/></lane></left>'
            '<center><lane id="0"><roadMark type="solid broken"/></lane></center><right>'
            '<lane id="-1" type="driving"><width sOffset="0" a="3"/><roadMark type="custom">'
            f'<sway ds="0" {cubic}/><type><line length="1" space="2"/></type></roadMark></lane>'
            "</right></laneSection></lanes>{}</road></OpenDRIVE>").format
    corners = "".join(f'<cornerLocal id="{u}{v}" u="{u}" v="{v}" height="3"/>'
                      for u, v in ((0, 0), (4, 0), (4, 3), (0, 3)))
    objects = (
        '<objects><object type="pole" s="0" t="5" height="1"><repeat s="0" length="9" '
        'distance="3"/></object><object type="railing" s="0" t="4" height="0.3" zOffset="0.4">'
        '<repeat s="0" length="9" distance="0"/></object><bridge s="5" length="5"/>'
        + "".join(f'<object type="{kind}" s="9" t="9"><outline>{corners}</outline></object>'
                  for kind in ("building", "crosswalk")) + "</objects>")
    signals = "".join(
        f'<signal s="9" t="-4" orientation="+" dynamic="{dynamic}" type="{kind}" value="30"/>'
        for dynamic, kind in (("yes", 1000001), ("no", 274), ("no", 294), ("no", 1000003)))
    strips = (f'<crossSectionSurface><surfaceStrips><strip id="-1"><linear><coefficients s="0" '
              f"{cubic}/></linear></strip></surfaceStrips></crossSectionSurface>")
    curve = '<paramPoly3 aU="0" bU="20" cU="0" dU="0" aV="0" bV="0" cV="1" dV="0"/>'
    return [("network|xodr", text) for text in (
        road("<line/>", f'<superelevation s="0" {cubic}/>', objects),
        road('<arc curvature="0.1"/>', f'<shape s="0" t="-4" {cubic}/>', ""),
        road('<spiral curvStart="0" curvEnd="0.1"/>', "", f"<signals>{signals}</signals>"),
        road(f"<poly3 {cubic}/>", f'<crossfall s="0" side="both" {cubic}/>', ""),
        road(curve, strips, ""))] + [
        ("network|net.xml", (EXAMPLES / "networks/junction.net.xml").read_text()),
        ("network|net.xml|crs=EPSG:25833", sumo_hill()),
        ("network|osm", (EXAMPLES / "networks/village.osm").read_text()),
        ("network|osm|traffic=left", osm_block())]


def scans() -> Seeds:
    rows = "".join(f"{x} {y} {x * y % 3} 0.5 {40 * x} 90 {y}\n" for x in range(4) for y in range(3))
    scanner = "0 0 0\n1 0 0\n0 1 0\n0 0 1\n0 1 0 0\n-1 0 0 0\n0 0 1 0\n5 6 7 1\n"
    ply = ("ply\nformat {} 1.0\nelement vertex 12\n" + "".join(
        f"property float {name}\n" for name in "x y z intensity red green blue".split()
    ) + "end_header\n").format
    return [("scan|las", las(2, 2, 26, 34735, struct.pack("<8H", 1, 1, 0, 1, 3076, 0, 1, 9002))),
            ("scan|las", las(4, 7, 36, 2112, b'LOCAL_CS["a",UNIT["foot",0.3048]]')),
            ("scan|pts", f"12\n{rows}12\n{rows}"),
            ("scan|ptx", f"4\n3\n{scanner}{rows}" * 2),
            ("scan|xyz", rows),
            ("scan|asc", f"//X Y Z Intensity R G B\n12\n{rows}"),
            ("scan|ply", ply("ascii") + rows),
            ("scan|ply", ply("binary_big_endian").encode()
             + struct.pack(">84f", *map(float, rows.split())))]


def main(target: str, corpus: Path, working: Path) -> None:
    makers = (tables, xml, decks, surveys, drawings, networks, lamps, scans)
    seeds = {make.__name__: make for make in makers}[target]()
    for number, (line, body) in enumerate(seeds):
        content = body.encode() if isinstance(body, str) else body
        (corpus / f"seed-{number}").write_bytes(line.encode() + b"\n" + content)
    (working / "run.tape").write_text(thinned(EXAMPLES / "runs/rollover.tape", 30))
    (working / "site.toml").write_text('units = "ft"\n[[prop]]\nat = [9, 9]\n')


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]), Path(sys.argv[3]))
