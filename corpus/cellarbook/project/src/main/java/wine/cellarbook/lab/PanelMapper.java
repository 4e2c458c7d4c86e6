package wine.cellarbook.lab;

import java.time.LocalDate;
import java.util.List;
import org.apache.ibatis.annotations.*;

@Mapper
interface PanelMapper {

  record Point(LocalDate sampledOn, double reading) {}

  @Insert("""
      insert into panels (batch_id, sampled_on, ph, acidity, free_so2, alcohol)
      values (#{batchId}, #{panel.sampledOn}, #{panel.ph}, #{panel.acidity}, #{panel.freeSo2}, #{panel.alcohol})""")
  void insert(String batchId, Panel panel);

  @Select("select * from panels where batch_id = #{batchId} order by sampled_on desc, seq desc")
  List<Panel> newestFirst(String batchId);

  @Select("select sampled_on, ${column} as reading from panels where batch_id = #{batchId} order by sampled_on")
  List<Point> series(String batchId, String column);
}
